#pragma once

#include "evidence/plane.h"
#include "evidence/polyline.h"

// Between outlines and pixels.

namespace rotofold {

// Distances beyond this, in working pixels, are cut to it.
inline constexpr float kFarDistance = 24;

// The distance to the curve: positive inside a closed one, and negative everywhere else.
Plane SignedDistance(const Polyline& line, PixelRect window);

// The outline where `coverage` crosses one half, clockwise on screen. Holes are filled, pieces
// within `bridge` pixels are joined to the largest, and others are dropped. Empty if there is none.
Polyline TraceOutline(const Plane& coverage, double bridge);

}  // namespace rotofold
