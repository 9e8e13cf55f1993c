#pragma once

#include <span>

#include "spline/outline.h"

namespace rotofold {

// Whether each of two curves lies within `tolerance` of the other. Points may slide a few
// tolerances along the curve: a tracker cannot see that, and neither can anyone in the matte.
bool AreCurvesNear(const Topology& topology, std::span<const Vec2> a, std::span<const Vec2> b,
                   double tolerance);

}  // namespace rotofold
