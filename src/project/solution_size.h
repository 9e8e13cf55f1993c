#pragma once

#include <span>

#include "project/document.h"

namespace rotofold {

// Throws Error if, with the shapes in `solving` solved over `shot`, the project's solutions would
// grow past what its file can hold. That is known before any of the work is done.
void RequireRoomToSolve(const Project& project, FrameRange shot, std::span<const Id> solving);

}  // namespace rotofold
