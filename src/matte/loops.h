#pragma once

#include <optional>

#include "matte/contour.h"

namespace rotofold {

// The boundary of the area that `contour` winds round, as loops that do not cross and have that
// area on their right. Parts of the contour that run through the area are left out, so they neither
// dent the coverage nor cast a feather. Throws Error for an absurd number of crossings.
std::vector<Contour> BoundaryLoops(Contour contour);

// The same for the area that it winds round clockwise, or nothing if it is that boundary already.
std::optional<std::vector<Contour>> ClockwiseLoops(Contour contour);

}  // namespace rotofold
