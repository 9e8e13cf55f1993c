#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace rotofold {

// Throws Error, naming the file, if it cannot be read or is longer than `max_bytes`.
std::string ReadFile(const std::filesystem::path& path, std::uintmax_t max_bytes);

// Whether a crash of the machine, and not only of the process, must leave a whole file.
enum class Durability { kSurvivesPowerLoss, kSurvivesKill };

// Has `write` fill a hidden file beside `path`, with the same extension, and then moves it into
// place, so that `path` is always either its old self or complete. Creates missing folders, keeps
// an existing file's permissions and group, and writes through a symbolic link.
void ReplaceFile(const std::filesystem::path& path,
                 const std::function<void(const std::filesystem::path& temporary)>& write,
                 Durability durability = Durability::kSurvivesPowerLoss);

// ReplaceFile for contents that are already in memory.
void WriteFile(const std::filesystem::path& path, std::string_view contents,
               Durability durability = Durability::kSurvivesPowerLoss);

}  // namespace rotofold
