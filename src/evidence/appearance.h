#pragma once

#include <span>

#include "evidence/likeness.h"
#include "evidence/palette.h"

namespace rotofold {

// How far from the predicted outline, in working pixels, the picture is consulted.
inline constexpr float kBandWidth = 18;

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
