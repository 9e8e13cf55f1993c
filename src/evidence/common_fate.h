#pragma once

#include <span>

#include "evidence/layers.h"

// The dense tracker follows whatever lies inside the outline, a sliver of background included, and
// so confirms its own mistakes. The motion of the shape as a whole does not.

namespace rotofold {

// Raises the log odds of the pixels of `runs` that came from `last` with the body of the shape, and
// lowers those of the ones that came with the background. A limb, which does neither, is left as
// it is. `body` is affine; it and `background` lead back to `last`.
void AddCommonFateOdds(const ColorPlanes& color, std::span<const int> runs, const ColorPlanes& last,
                       const Homography& body, const OffsetPlanes& background, Plane& log_odds);

}  // namespace rotofold
