#pragma once

#include "editor/gesture.h"

namespace rotofold {

// Selects the points inside a box or a lasso.
std::unique_ptr<Gesture> StartEnclosing(const Pointer& press, bool lasso);

}  // namespace rotofold
