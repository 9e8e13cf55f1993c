#pragma once

#include <span>
#include <string>

#include "base/frame_range.h"
#include "base/geometry.h"

// Values that several commands take or print.

namespace rotofold {

// "A-B" or "A". Either number may be negative. Throws UsageError.
FrameRange ParseFrames(const std::string& text);

// "1920x1080". Throws UsageError.
Size ParseSize(const std::string& text);

// With control characters as spaces: names come from users, and must not steer the terminal.
std::string Printable(std::string text);

// On standard error, a line each.
void PrintNotes(std::span<const std::string> notes);

}  // namespace rotofold
