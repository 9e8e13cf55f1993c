#pragma once

#include <filesystem>
#include <string>

#include "project/document.h"

// The project file, which docs/project-format.md describes.

namespace rotofold {

inline constexpr int kFormatVersion = 1;

// The result has passed Validate, every shape and layer has an id, and `plate` is absolute.
// Throws Error, naming the file, the place and the cause.
Project LoadProject(const std::filesystem::path& path);

// Replaces the file atomically. A project that would not load again is refused.
void SaveProject(const Project& project, const std::filesystem::path& path);

// The same two for text in memory. `path` anchors the plate, and names the text in errors.
Project ParseProject(std::string text, const std::filesystem::path& path);
std::string FormatProject(const Project& project, const std::filesystem::path& path);

}  // namespace rotofold
