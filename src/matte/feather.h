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

  Vec2 At(double share) const { return position + share * offset; }
};

// The curves at the shares (i + 0.5) / steps of the way, each of which weighs 1 / steps.
struct Sweep {
  int steps = 1;
  // The first `plain_steps` curves are these loops, moved along their offsets.
  int plain_steps = 1;
  std::vector<std::vector<SweepPoint>> loops;
  // The rest cross themselves, so their winding numbers are not their coverage. These are the
  // boundaries of what they cover.
  std::vector<std::vector<Vec2>> untangled;
};

// For the result of BoundaryLoops.
Sweep SweepOf(std::span<const Contour> loops);

}  // namespace rotofold
