#pragma once

#include "lift/reconstruction.h"

namespace rotofold::lift {

// The mean distance between points, over the truth's mean deviation along an axis ("e3D"). Both are
// in the camera's frame. Each frame is centred, and one rotation or reflection aligns the whole
// sequence. With `fit_scale`, the result is first given the truth's size.
double ShapeError(Shapes result, Shapes truth, bool fit_scale = false);

// The error of setting every depth to zero.
double FlatError(const Shapes& truth);

}  // namespace rotofold::lift
