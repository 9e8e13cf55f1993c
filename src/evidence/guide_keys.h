#pragma once

#include "base/progress.h"
#include "plate/plate.h"
#include "spline/animation.h"

namespace rotofold {

// Keys for a closed Bezier that follows the largest region of a matte sequence, all with the same
// points. They fall on frames that agree with their neighbours, so flawed frames are passed over.
// Empty if every frame is blank.
std::vector<ShapeKey> TraceGuideKeys(const Plate& guide, FrameRange frames, Progress& progress);

}  // namespace rotofold
