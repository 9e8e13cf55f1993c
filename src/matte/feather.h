#pragma once

#include <optional>
#include <span>

#include "matte/contour.h"

// A feather that is the same all round is drawn from each pixel's distance to the boundary. Any
// other is swept: it is the mean coverage of curves at equal steps from the outline to the feather
// curve, which has no seam where the feather changes sides or runs along the outline.

namespace rotofold {

// Its width, outward if positive, if the loops' feather is the same all round.
std::optional<double> UniformFeather(std::span<const Contour> loops);

struct SweepPoint {
  Vec2 position;
  Vec2 offset;  // To the feather curve.
};

struct Sweep {
  std::vector<SweepPoint> points;
  int steps = 1;
};

// For one of BoundaryLoops.
Sweep SweepOf(const Contour& loop);

}  // namespace rotofold
