#pragma once

#include "spline/outline.h"

namespace rotofold {

// The parameter length of a B-spline's segment. `segment` may lie up to two past either end, where
// a closed curve wraps round and an open one repeats its end segment.
inline double KnotInterval(const Topology& topology, int segment) {
  if (topology.knot_intervals.empty()) return 1;
  const int count = topology.NumSegments();
  return topology.knot_intervals[topology.closed ? (segment + 2 * count) % count
                                                 : std::clamp(segment, 0, count - 1)];
}

}  // namespace rotofold
