#pragma once

#include <span>

#include "base/geometry.h"
#include "solver/motion_model.h"

namespace rotofold {

// The similarity, affine or perspective map that carries `from` onto `to`, by linear least squares.
// What the points leave open stays as in the identity.
Homography FitMotion(MotionModel model, std::span<const Vec2> from, std::span<const Vec2> to);

}  // namespace rotofold
