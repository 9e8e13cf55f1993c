#pragma once

#include <array>
#include <string_view>

#include "project/document.h"

// How the project file spells each enumeration, in the order of its values.

namespace rotofold {

template <size_t kCount>
using Words = std::array<std::string_view, kCount>;

constexpr Words<2> Spellings(Basis) { return {"bezier", "bspline"}; }
constexpr Words<4> Spellings(Interpolation) { return {"linear", "hold", "smooth", "catmull_rom"}; }
constexpr Words<5> Spellings(BlendMode) {
  return {"add", "subtract", "intersect", "max", "difference"};
}
constexpr Words<4> Spellings(FalloffProfile) { return {"linear", "ease_in", "ease_out", "smooth"}; }
constexpr Words<2> Spellings(SolveMethod) { return {"rotofold", "roto++"}; }
constexpr Words<5> Spellings(MotionModel) {
  return {"auto", "translation", "similarity", "affine", "perspective"};
}

// Calls visit(name, the field of each of `items`...) for the fields that the file holds as they
// are, so that reading and writing share one list.
void VisitLayerFields(const auto& visit, auto&... items) {
  visit("id", items.id...);
  visit("name", items.name...);
  visit("parent", items.parent...);
  visit("visible", items.visible...);
  visit("locked", items.locked...);
  visit("opacity", items.opacity...);
  visit("transform", items.transform...);
}

void VisitShapeFields(const auto& visit, auto&... items) {
  visit("id", items.id...);
  visit("layer", items.layer...);
  visit("basis", items.topology.basis...);
  visit("knot_intervals", items.topology.knot_intervals...);
  visit("blend", items.blend...);
  visit("invert", items.invert...);
  visit("opacity", items.opacity...);
  visit("value", items.value...);
  visit("feather", items.feather...);
  visit("falloff", items.falloff.profile...);
  visit("falloff_exponent", items.falloff.exponent...);
  visit("width", items.width...);
  visit("motion_blur", items.motion_blur...);
  visit("first_frame", items.first_frame...);
  visit("last_frame", items.last_frame...);
  visit("visible", items.visible...);
  visit("locked", items.locked...);
  visit("color", items.color...);
  visit("method", items.settings.method...);
  visit("motion", items.settings.motion...);
  visit("use_edges", items.settings.use_edges...);
  visit("occluders", items.settings.occluders...);
  visit("locked_ranges", items.locked_ranges...);
  visit("transform", items.transform...);
}

void VisitShotFields(const auto& visit, auto&... items) {
  visit("color_space", items.color_space...);
  visit("size", items.size...);
  visit("frames", items.frames...);
  visit("pixel_aspect", items.pixel_aspect...);
  visit("frame_rate", items.frame_rate...);
}

}  // namespace rotofold
