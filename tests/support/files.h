#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace rotofold {

// A new folder that is removed, with its contents, at the end of the scope.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

std::string Contents(const std::filesystem::path& path);

// The folder of outside test data that ROTOFOLD_SHARED names. Without it, a test skips itself.
std::optional<std::filesystem::path> SharedFolder();

}  // namespace rotofold
