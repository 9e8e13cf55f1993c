#pragma once

#include <string_view>
#include <vector>

#include "editor/actions.h"

// The calls that differ between the versions of Dear ImGui that distributions ship, or that it
// keeps to itself and so may change.

namespace rotofold {

// Gives ImGui this pointer, in place of the one that its back end has polled. `buttons` has a bit
// for each. Call it just before ImGui::NewFrame.
void SetPointer(Vec2 pointer, unsigned buttons);

// Gives ImGui the modifiers of a queued key, as GLFW's bits. Newer back ends poll the keyboard,
// which may have changed since. Call it after the back end has had the key.
void SetModifiers(int modifiers);

// Sends the fonts to OpenGL again after they have changed.
void ReloadFontTexture();

// A field holds a number, unless it is marked just after it is drawn.
Field ActiveField();
void MarkAsTextField();
// Keeps what has been typed.
void LeaveField();

// Of UTF-8 text, as ImGui will draw it.
std::vector<unsigned> CodePoints(std::string_view text);

}  // namespace rotofold
