#pragma once

#include "base/progress.h"
#include "lift/reconstruction.h"

namespace rotofold::lift {

// The default method, after the Procrustean normal distribution and Markov process of Lee, Cho,
// Choi and Oh. Shapes, once aligned to their mean, are Gaussian with a full covariance that says
// nothing about rotation or scale. EM learns it with the depths as the hidden variables, so no
// number of modes is chosen. Frames are first independent and then follow a Markov process.
//
// The work is done on at most 40 patterns over the points, so only finding them depends on the
// number of points. Seen points stay exactly on their lines of sight.
Reconstruction LiftProcrustean(const Tracks& tracks, const Lens& lens, Progress& progress);

}  // namespace rotofold::lift
