#include "support/files.h"

#include <cstdlib>

#include "base/error.h"
#include "base/file.h"

namespace rotofold {

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "rotofold-test-XXXXXX";
  if (!mkdtemp(name.data())) throw Error("{}: cannot create", name);
  path_ = std::filesystem::canonical(name);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string Contents(const std::filesystem::path& path) { return ReadFile(path, 1U << 30); }

std::optional<std::filesystem::path> SharedFolder() {
  const char* folder = std::getenv("ROTOFOLD_SHARED");
  if (!folder || !std::filesystem::is_directory(folder)) return std::nullopt;
  return folder;
}

}  // namespace rotofold
