#pragma once

#include <string>

namespace rotofold {

// Acts as a file manager does at the end of a drag, by the XDND protocol. `uris` is a
// text/uri-list. Returns whether the window took it.
bool DropOnWindow(const std::string& display_name, unsigned long target, const std::string& uris);

}  // namespace rotofold
