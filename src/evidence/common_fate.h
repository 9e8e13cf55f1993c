#pragma once

#include <span>

#include "evidence/plane.h"

// The dense tracker follows whatever lies inside the outline, a sliver of background included, and
// so confirms its own mistakes. The motion of the shape as a whole does not.

namespace rotofold {

// Each leads from a frame back to the last one.
struct BackwardMotions {
  Homography body;             // Of the shape as a whole; affine.
  const OffsetPlanes& object;  // Of each pixel of it.
  const OffsetPlanes& background;
};

// Raises the log odds of the pixels of `runs` that came from `last` with the body, and lowers those
// of the ones that came with the background. A swinging limb, which does neither, is left as it is.
void AddCommonFateOdds(const ColorPlanes& color, std::span<const int> runs, const ColorPlanes& last,
                       const BackwardMotions& motions, int frames_from_key, Plane& log_odds);

}  // namespace rotofold
