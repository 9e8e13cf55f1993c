#pragma once

#include <span>

#include "compute/device.h"
#include "evidence/palette.h"

namespace rotofold {

// How far from the predicted outline, in working pixels, the picture is consulted.
inline constexpr float kBandWidth = 24;
// How far round a pixel a reference is searched for its colour.
inline constexpr int kReferenceReach = 22;

// What one layer, the object or its background, should look like on this frame: another frame,
// warped by that layer's motion. `weight` is 0 where that frame does not show the layer.
struct Reference {
  ColorPlanes color;
  Plane weight;

  Reference() = default;
  explicit Reference(PixelRect window)
      : color{Plane(window), Plane(window), Plane(window)}, weight(window) {}
};

struct LayerReferences {
  Reference recent;
  Reference key;
};

// The log odds, from the picture alone, that each pixel of `runs` belongs to the object; 0
// elsewhere. All planes are over one window, and no run is within kReferenceReach rows of its top
// or bottom.
Plane AppearanceOdds(Device& device, const ColorPlanes& color, std::span<const int> runs,
                     const LayerReferences& object, const LayerReferences& background,
                     const Palette& palette);

}  // namespace rotofold
