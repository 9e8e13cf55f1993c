#pragma once

#include "base/geometry.h"

// The calls that differ between the versions of Dear ImGui that distributions ship.

namespace rotofold {

// Starts the GLFW back end's frame with this pointer, not the one that it would poll, so that a
// slow frame never merges a click with the move after it. `buttons` has a bit for each.
void BeginPlatformFrame(Vec2 pointer, unsigned buttons);

// Sends the fonts to OpenGL again after they have changed.
void ReloadFontTexture();

}  // namespace rotofold
