#pragma once

#include <filesystem>

namespace rotofold {

// Where a project file says that its footage is.
struct StoredPlate {
  std::filesystem::path relative;  // To the project's folder, so that the two can move together.
  // Only of footage outside that folder, so that the project can also move alone.
  std::filesystem::path absolute;
};

StoredPlate StorePlate(const std::filesystem::path& plate, const std::filesystem::path& project);
std::filesystem::path ResolvePlate(const StoredPlate& plate, const std::filesystem::path& project);

}  // namespace rotofold
