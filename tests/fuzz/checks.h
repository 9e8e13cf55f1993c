#pragma once

#include <cstdint>
#include <string_view>

#include "exchange/import.h"

// What the fuzzers demand of whatever a parser accepts. A parser may refuse anything with an Error;
// any other exception, and any broken promise, ends the program, and libFuzzer keeps the input.

namespace rotofold {

inline std::string_view AsText(const std::uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

void Require(bool condition, std::string_view promise);

// The project survives saving and loading, has an outline on any frame, and exports as a file that
// imports again. `choice` picks the format.
void CheckProject(Project project, size_t choice);

// Imports with options that the text's length picks, and checks the project.
void CheckImport(std::string_view text, ImportFormat format);

}  // namespace rotofold
