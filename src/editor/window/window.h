#pragma once

#include "editor/workspace.h"

namespace rotofold {

// Opens the editor's window and runs it until the artist quits. It draws only when something has
// happened. Throws Error if there is no display, or no OpenGL 3.3.
void RunWindow(Workspace& workspace);

}  // namespace rotofold
