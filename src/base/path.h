#pragma once

#include <filesystem>

namespace rotofold {

// Where reading or writing `path` would end up: absolute, with links followed as far as they exist.
// A folder that cannot be searched is left for whoever opens the file to report.
std::filesystem::path RealPath(const std::filesystem::path& path);

// Whether two paths lead to one file, which need not exist yet.
bool SameFile(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace rotofold
