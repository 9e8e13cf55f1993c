#pragma once

#include "editor/workspace.h"

namespace rotofold {

// Opens the editor's window, on `file` unless that is empty, and runs it until the artist quits. It
// draws only when something has happened. Throws Error if there is no display, or no OpenGL 3.3.
void RunWindow(Workspace& workspace, const std::filesystem::path& file);

}  // namespace rotofold
