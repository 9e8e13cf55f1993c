#pragma once

#include "spline/curve.h"

namespace rotofold {

// Inserting a point at `place`, which must lie strictly inside its segment, leaves the curve and
// its feather as they were, and a stroke as wide there. The new point has the index
// place.segment + 1.
Topology InsertPoint(const Topology& topology, CurvePlace place);
// `topology` is the one before the insertion.
Outline InsertPoint(const Topology& topology, const Outline& outline, CurvePlace place);

}  // namespace rotofold
