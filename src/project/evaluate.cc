#include "project/evaluate.h"

#include <algorithm>
#include <utility>

namespace rotofold {
namespace {

template <typename T>
const T* FindById(const std::vector<T>& items, Id id) {
  if (id == kNoId || items.empty()) return nullptr;
  // Ids mostly rise, so bisection seldom misses, which keeps a frame of 10,000 layers quick.
  size_t low = 0;
  for (size_t high = items.size(); high - low > 1;) {
    const size_t middle = (low + high) / 2;
    (items[middle].id <= id ? low : high) = middle;
  }
  if (items[low].id == id) return &items[low];
  const auto found = std::ranges::find(items, id, &T::id);
  return found == items.end() ? nullptr : &*found;
}

// From the innermost layer outward.
template <typename Visit>
void ForEachEnclosingLayer(const Project& project, Id innermost, const Visit& visit) {
  for (const Layer* layer = FindLayer(project, innermost); layer;
       layer = FindLayer(project, layer->parent)) {
    visit(*layer);
  }
}

}  // namespace

const Shape* FindShape(const Project& project, Id id) { return FindById(project.shapes, id); }
const Layer* FindLayer(const Project& project, Id id) { return FindById(project.layers, id); }

Shape* FindShape(Project& project, Id id) {
  return const_cast<Shape*>(FindShape(std::as_const(project), id));
}

Layer* FindLayer(Project& project, Id id) {
  return const_cast<Layer*>(FindLayer(std::as_const(project), id));
}

const ShapeKey* FindKey(const Shape& shape, int frame) {
  const auto key = std::ranges::lower_bound(shape.keys, frame, {}, &ShapeKey::frame);
  return key != shape.keys.end() && key->frame == frame ? &*key : nullptr;
}

const SolvedFrame* FindSolvedFrame(const Shape& shape, int frame) {
  const auto after = std::ranges::upper_bound(shape.solution, frame, {}, &SolvedGap::first);
  if (after == shape.solution.begin()) return nullptr;
  const SolvedGap& gap = *std::prev(after);
  return gap.Range().Contains(frame) ? &(*gap.frames)[frame - gap.first] : nullptr;
}

Id NextId(const Project& project) {
  Id highest = kNoId;
  for (const Layer& layer : project.layers) highest = std::max(highest, layer.id);
  for (const Shape& shape : project.shapes) highest = std::max(highest, shape.id);
  return highest + 1;
}

void AssignIds(Project& project) {
  Id next = NextId(project);
  for (Layer& layer : project.layers) {
    if (layer.id == kNoId) layer.id = next++;
  }
  for (Shape& shape : project.shapes) {
    if (shape.id == kNoId) shape.id = next++;
  }
}

Homography LayerTransform(const Project& project, Id layer, double frame) {
  Homography transform;
  ForEachEnclosingLayer(project, layer, [&](const Layer& enclosing) {
    transform = enclosing.transform.At(frame) * transform;
  });
  return transform;
}

Homography WorldTransform(const Project& project, const Shape& shape, double frame) {
  return LayerTransform(project, shape.layer, frame) * shape.transform.At(frame);
}

double EffectiveOpacity(const Project& project, const Shape& shape, double frame) {
  // Catmull-Rom keys overshoot.
  const auto at = [&](const Animated<double>& opacity) {
    return std::clamp(opacity.At(frame), 0.0, 1.0);
  };
  double opacity = at(shape.opacity);
  ForEachEnclosingLayer(project, shape.layer,
                        [&](const Layer& layer) { opacity *= at(layer.opacity); });
  return opacity;
}

bool IsShown(const Project& project, const Shape& shape) {
  bool shown = shape.visible;
  ForEachEnclosingLayer(project, shape.layer,
                        [&](const Layer& layer) { shown = shown && layer.visible; });
  return shown;
}

bool IsVisible(const Project& project, const Shape& shape, double frame) {
  const int nearest = static_cast<int>(std::floor(frame + 0.5));
  return !Lifetime(shape, {nearest, nearest}).empty() && IsShown(project, shape);
}

FrameRange Lifetime(const Shape& shape, FrameRange shot) {
  return Intersection(
      shot, {shape.first_frame.value_or(shot.first), shape.last_frame.value_or(shot.last)});
}

FrameRange KeySpan(const Project& project) {
  FrameRange span;
  for (const Shape& shape : project.shapes) {
    if (shape.keys.empty()) continue;
    const FrameRange keys = {shape.keys.front().frame, shape.keys.back().frame};
    if (span.empty()) span = keys;
    span = {std::min(span.first, keys.first), std::max(span.last, keys.last)};
  }
  return span;
}

Outline OutlineAt(const Shape& shape, double frame) {
  const int before = static_cast<int>(std::floor(frame));
  if (frame == before) {
    const SolvedFrame* solved = FindKey(shape, before) ? nullptr : FindSolvedFrame(shape, before);
    if (solved) return solved->outline;
  } else if (FindSolvedFrame(shape, before) || FindSolvedFrame(shape, before + 1)) {
    const std::array<ShapeKey, 2> neighbours = {
        {{before, OutlineAt(shape, before)}, {before + 1, OutlineAt(shape, before + 1)}}};
    return Interpolate(shape.topology, neighbours, frame);
  }
  return Interpolate(shape.topology, shape.keys, frame);
}

Outline WorldOutline(const Project& project, const Shape& shape, double frame) {
  return Transformed(OutlineAt(shape, frame), WorldTransform(project, shape, frame));
}

}  // namespace rotofold
