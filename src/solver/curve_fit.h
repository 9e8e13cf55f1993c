#pragma once

#include "spline/curve.h"

namespace rotofold {

// The closed Bezier with smooth points that passes closest to each target at its parameter, which
// is a segment's index plus t.
std::vector<Vec2> FitSmoothBezier(const Topology& topology, std::span<const double> parameters,
                                  std::span<const Vec2> targets);

}  // namespace rotofold
