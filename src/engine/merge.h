#pragma once

#include <filesystem>
#include <span>

#include "project/document.h"

namespace rotofold {

// Joins copies of one project in which different shapes were solved. Each shape gets the solution
// that some part has and `base`, the project that was split, has not; with an empty `base`, the one
// that is there and not stale. Throws Error if the parts differ in anything else, or disagree.
Project MergeParts(std::span<const std::filesystem::path> parts, const std::filesystem::path& base);

}  // namespace rotofold
