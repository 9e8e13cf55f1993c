#pragma once

#include "matte/contour.h"

namespace rotofold {

// One of the two passes of a contour through a place where it crosses itself.
struct Pass {
  int edge;
  double t;
  int crossing;
  int winding_change;  // On both sides of the contour, as it goes through.
};

// In order along the contour, no two of whose edges may overlap or meet but at their common end.
// Throws Error for an absurd number of crossings.
std::vector<Pass> FindPasses(const Contour& contour);

}  // namespace rotofold
