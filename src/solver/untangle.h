#pragma once

#include "spline/curve.h"

// A closed curve that does not cross itself has the same winding number on its left all the way
// round. At a crossing that number steps by one, so the stretches on which it differs from its
// commonest value are the ones at fault: they bound the curls, knots and overlaps.

namespace rotofold {

// The size of the largest loop that the curve makes, over that of the whole. It is 0 for a curve
// that does not cross itself, and for any open one.
double LargestLoop(const Topology& topology, std::span<const Vec2> controls);

// Straightens the stretches at fault, and shrinks the area that they bound, in small steps until no
// crossing is left. The controls that shape no loop stay as they are.
std::vector<Vec2> Untangled(const Topology& topology, std::vector<Vec2> controls);

}  // namespace rotofold
