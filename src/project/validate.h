#pragma once

#include "project/document.h"

namespace rotofold {

// Checks what the rest of the program takes for granted, and project/limits.h. Throws Error with
// the place, as the file would spell it, and the cause: "shapes[2].keys[3]: has 5 points, ...".
void Validate(const Project& project);

// Whether a point is finite and within kMaxCoordinate.
bool IsWithinReach(Vec2 point);

// Whether a transform is finite and can be undone.
bool IsInvertible(const Homography& transform);

}  // namespace rotofold
