#pragma once

#include <string>

namespace rotofold {

// The text of a file as UTF-8, without a byte-order mark. It is UTF-16 if its mark says so, and is
// otherwise left as it is. Throws Error for damaged UTF-16.
std::string DecodeText(std::string bytes);

// Of the ASCII letters alone, in any locale.
std::string LowerCase(std::string text);

}  // namespace rotofold
