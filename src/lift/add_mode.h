#pragma once

#include "lift/low_rank.h"

namespace rotofold::lift {

// Appends a first guess at the mode that best explains what `model` leaves of the tracks: a
// direction for each point, and then the points' magnitudes and the frames' weights.
void AddMode(const Tracks& tracks, const Lens& lens, LowRankModel& model);

}  // namespace rotofold::lift
