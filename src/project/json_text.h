#pragma once

#include <string>
#include <string_view>

namespace rotofold {

// A JSON string, in quotes, which is also a string in JavaScript and Python if it is kept to ASCII.
// Bytes that are not UTF-8 become U+FFFD.
std::string JsonString(std::string_view text, bool ascii = false);

// The text with U+FFFD for bytes that are not UTF-8.
std::string ValidUtf8(std::string_view text);

// "line 3, column 7: ..." for text that is not JSON, and empty for text that is.
std::string DescribeJsonError(std::string_view text);

}  // namespace rotofold
