#pragma once

#include "base/progress.h"
#include "lift/tracks.h"

namespace rotofold::lift {

// The tracks' positions with every gap filled, by EM on a model of the images alone: each frame's
// x and y rows are a shift plus a blend of a few patterns over the points, with weights that follow
// a learned Markov process. Only seen points enter the likelihood, and they are returned unchanged.
Matrix CompleteTracks(const Tracks& tracks, Progress& progress);

}  // namespace rotofold::lift
