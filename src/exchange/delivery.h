#pragma once

#include <algorithm>
#include <functional>

#include "exchange/export.h"
#include "exchange/notes.h"

namespace rotofold {

// What an application can hold. Every host has Beziers, linear keys and opacity.
struct Host {
  std::vector<Interpolation> interpolations = {Interpolation::kLinear};
  bool layers = false;             // Nested, with projective transforms.
  bool sparse_transforms = false;  // Whether it blends a matrix element by element, as we do.
  bool closed_bsplines = false;    // With equal knot intervals.
  bool open_bsplines = false;
  bool lifetimes = false;
  bool values = false;

  bool Has(Interpolation interpolation) const {
    return std::ranges::find(interpolations, interpolation) != interpolations.end();
  }
  template <typename T>
  bool Interpolates(const std::vector<Key<T>>& keys) const {
    return std::ranges::all_of(keys, [&](const Key<T>& key) { return Has(key.interpolation); });
  }
};

// A project in the host's terms, so that a writer only has to spell it. It has no solutions, no
// transforms on shapes and no opacity on layers; a shape's keys all have feather and widths or
// none.
struct Delivery {
  Project project;
  int shot_start = 0;  // The footage's first frame, even if the delivery starts later.
  Notes notes;
};

Delivery Deliver(const Project& project, const Host& host, const ExportOptions& options,
                 Progress& progress);

struct TreeVisitor {
  std::function<void(const Layer&)> enter;
  std::function<void(const Shape&)> shape;
  std::function<void()> leave;
};

enum class Stacking { kBottomFirst, kTopFirst };

// Visits the shapes in order, inside their layers. A layer whose shapes are not next to each other
// is entered once for each run of them.
void WalkTree(const Project& project, Stacking order, const TreeVisitor& visitor);

bool IsFeathered(const Shape& shape);

// Plain digits, to so many places at most.
std::string Decimal(double number, int places = 4);

std::string WriteNuke(Delivery& delivery);
std::string WriteNukeClipboard(Delivery& delivery);
std::string WriteSilhouette(Delivery& delivery);
std::string WriteAfterEffects(Delivery& delivery);
std::string WriteFusion(Delivery& delivery);
std::string WriteBlender(Delivery& delivery);
std::string WriteSvg(Delivery& delivery);

}  // namespace rotofold
