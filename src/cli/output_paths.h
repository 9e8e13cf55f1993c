#pragma once

#include <filesystem>

#include "project/document.h"

namespace rotofold {

// For a command that writes a JSON file and a plot, either of which may be empty, about a project
// that it leaves alone. Throws Error if either would replace the project, its footage or the other.
void CheckReportPaths(const std::filesystem::path& project_file, const Project& project,
                      const std::filesystem::path& json, const std::filesystem::path& plot);

}  // namespace rotofold
