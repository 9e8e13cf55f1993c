#pragma once

#include "evidence/plane.h"
#include "plate/plate.h"

namespace rotofold {

// Adds what a guide matte says to the log odds of being inside. A frame of the guide counts only as
// far as it resembles the predicted shape, so one that is missing, blank or wild does no harm.
void AddGuideOdds(const Plate& guide, int frame, int factor, const Plane& predicted_distance,
                  const Plane& visible, Plane& log_odds);

// The guide's frame over a window of working pixels; blank where the guide has no such frame.
Plane ReadGuide(const Plate& guide, int frame, PixelRect window, int factor);

}  // namespace rotofold
