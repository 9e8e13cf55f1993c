#pragma once

#include "spline/outline.h"

namespace rotofold {

// A stroke's width factors, in x, as the controls of a curve of the same kind as its centre line.
inline std::vector<Vec2> WidthControls(const Topology& topology, const Outline& outline) {
  std::vector<Vec2> controls;
  for (int point = 0; point < topology.num_points; ++point) {
    controls.insert(controls.end(), topology.ControlsPerPoint(),
                    {outline.widths.empty() ? 1 : outline.widths[point], 0});
  }
  return controls;
}

}  // namespace rotofold
