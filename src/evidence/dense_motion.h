#pragma once

#include "evidence/patch_flow.h"

// From the motion of patches to the motion of pixels.

namespace rotofold {

// The motion of each pixel of `window`.
OffsetPlanes DenseOffsets(const PatchFlow& flow, PixelRect window);

struct Arrival {
  OffsetPlanes offsets;  // Back to the source.
  Plane cover;           // The weight that has landed on each pixel.
};

// Turns a level 0 flow round. Where patches disagree, a pixel follows the one that matches it best.
// `weight` is over the window of `source`, and the result over that of `target`.
Arrival Arrive(const PatchFlow& flow, const ColorPlanes& source, const Plane& weight,
               const ColorPlanes& target);

}  // namespace rotofold
