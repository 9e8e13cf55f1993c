#pragma once

#include <span>

#include "compute/device.h"
#include "evidence/plane.h"

namespace rotofold {

// Colours that differ by much more than this are unalike.
inline constexpr float kColorSpread = 12;
// How far round a pixel a reference is searched for its colour.
inline constexpr int kReferenceReach = 13;

// What one layer, the object or its background, should look like on this frame: another frame,
// warped by that layer's motion. `weight` is 0 where that frame does not show the layer.
struct Reference {
  ColorPlanes color;
  Plane weight;

  Reference() = default;
  explicit Reference(PixelRect window)
      : color{Plane(window), Plane(window), Plane(window)}, weight(window) {}
};

// A spiral of offsets that is dense near the pixel and sparse far from it.
struct SearchPattern {
  // Weights fall as this power of the distance.
  SearchPattern(int stride, float falloff);

  std::vector<int> offsets;
  std::vector<float> weights;
};

// Their ratio is the density of a pixel's colour among those round it in the reference.
struct Likeness {
  Plane sum;
  Plane support;
};

// All planes are over one window, and no run is within kReferenceReach rows of its top or bottom.
// Only the pixels of the runs get a value.
Likeness MeasureLikeness(Device& device, const ColorPlanes& color, std::span<const int> runs,
                         const Reference& reference, const SearchPattern& pattern);

}  // namespace rotofold
