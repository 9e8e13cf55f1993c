#pragma once

#include "spline/curve.h"

namespace rotofold {

// The place at a parameter that counts segments, from 0 to `num_segments`.
inline CurvePlace PlaceAt(double parameter, int num_segments) {
  const int segment = std::min(static_cast<int>(parameter), num_segments - 1);
  return {segment, parameter - segment};
}

// The curve at `steps` equal steps of t through each segment, without the end of an open one.
inline std::vector<Vec2> TraceEvenly(const Topology& topology, std::span<const Vec2> controls,
                                     int steps) {
  std::vector<Vec2> points(static_cast<size_t>(steps) * topology.NumSegments());
  for (int i = 0; i < std::ssize(points); ++i)
    points[i] = PositionStencil(topology, {i / steps, 1.0 * (i % steps) / steps})(controls);
  return points;
}

}  // namespace rotofold
