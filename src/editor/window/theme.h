#pragma once

#include <imgui.h>

#include "editor/strokes.h"
#include "editor/window/fonts.h"

namespace rotofold {

// Neutral greys, so that the interface does not bias the eye against the footage.
inline constexpr Rgba kWellColor = MakeRgba(22, 22, 22);  // Behind images and between panels.
inline constexpr Rgba kPanelColor = MakeRgba(39, 39, 39);
inline constexpr Rgba kBarColor = MakeRgba(31, 31, 31);
inline constexpr Rgba kLineColor = MakeRgba(66, 66, 66);
inline constexpr Rgba kTextColor = MakeRgba(222, 222, 222);
inline constexpr Rgba kDimColor = MakeRgba(140, 140, 140);
inline constexpr Rgba kAccentColor = MakeRgba(255, 158, 54);  // The present frame, and what is on.
inline constexpr Rgba kKeyColor = MakeRgba(110, 178, 255);
inline constexpr Rgba kErrorColor = MakeRgba(244, 104, 92);

// Font Awesome 4's glyphs, which the text font carries.
namespace icon {
inline constexpr const char* kAdd = "\uf067";
inline constexpr const char* kCheck = "\uf00c";
inline constexpr const char* kClose = "\uf00d";
inline constexpr const char* kCollapsed = "\uf0da";
inline constexpr const char* kCrosshairs = "\uf05b";
inline constexpr const char* kExpanded = "\uf0d7";
inline constexpr const char* kFile = "\uf016";
inline constexpr const char* kFilm = "\uf008";
inline constexpr const char* kFirst = "\uf049";
inline constexpr const char* kFit = "\uf0b2";
inline constexpr const char* kFolder = "\uf07b";
inline constexpr const char* kHidden = "\uf070";
inline constexpr const char* kHome = "\uf015";
inline constexpr const char* kKey = "\uf084";
inline constexpr const char* kLast = "\uf050";
inline constexpr const char* kLock = "\uf023";
inline constexpr const char* kMagic = "\uf0d0";
inline constexpr const char* kNext = "\uf051";
inline constexpr const char* kNextKey = "\uf101";
inline constexpr const char* kOnion = "\uf24d";
inline constexpr const char* kPause = "\uf04c";
inline constexpr const char* kPin = "\uf08d";
inline constexpr const char* kPlay = "\uf04b";
inline constexpr const char* kPointer = "\uf245";
inline constexpr const char* kPrevious = "\uf048";
inline constexpr const char* kPreviousKey = "\uf100";
inline constexpr const char* kRipple = "\uf07e";
inline constexpr const char* kSuggest = "\uf0eb";
inline constexpr const char* kTransform = "\uf247";
inline constexpr const char* kTrash = "\uf014";
inline constexpr const char* kUnlock = "\uf13e";
inline constexpr const char* kUp = "\uf062";
inline constexpr const char* kVisible = "\uf06e";
inline constexpr const char* kWarning = "\uf071";
}  // namespace icon

// Sets the style and loads the fonts. `scale` multiplies every size, and `pixels_per_point` is the
// framebuffer's resolution.
void ApplyTheme(float scale, float pixels_per_point);

}  // namespace rotofold
