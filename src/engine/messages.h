#pragma once

#include <filesystem>
#include <string>

#include "base/error.h"

// Wording that the command line and the editor share.

namespace rotofold {

// "1 shape", "2 shapes".
inline std::string Counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

// Returns what `work` does. Any Error that it throws gets the name of `file` in front.
template <typename Work>
auto NamingFile(const std::filesystem::path& file, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error("{}: {}", file.string(), error.what());
  }
}

}  // namespace rotofold
