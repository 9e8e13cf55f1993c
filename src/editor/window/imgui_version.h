#pragma once

#include "base/geometry.h"

// The calls that differ between the versions of Dear ImGui that distributions ship.

namespace rotofold {

// Gives ImGui this pointer, in place of the one that its back end has polled. `buttons` has a bit
// for each. Call it just before ImGui::NewFrame.
void SetPointer(Vec2 pointer, unsigned buttons);

// Sends the fonts to OpenGL again after they have changed.
void ReloadFontTexture();

}  // namespace rotofold
