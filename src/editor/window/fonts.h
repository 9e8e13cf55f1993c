#pragma once

#include <imgui.h>

#include <string_view>

// The built-in fonts have Latin, Greek and Cyrillic letters. Any other letter is taken from the
// system's fonts, once some text has needed it.

namespace rotofold {

enum class Font { kText, kBold, kSmall, kTitle };

// Builds ImGui's atlas anew, between frames. `scale` multiplies each font's size.
void LoadFonts(float scale);
ImFont* GetFont(Font font);

// For text that a user wrote, which is about to be drawn.
void NoteLetters(std::string_view text);
// Whether letters have been noted since the last LoadFonts.
bool FontsLackLetters();

// A length of the interface at its present scale.
float Scaled(float length);

}  // namespace rotofold
