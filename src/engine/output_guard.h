#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "plate/footage_files.h"
#include "project/document.h"

namespace rotofold {

// What a job reads, and so must not write, under whatever name. Empty paths are passed over.
class OutputGuard {
 public:
  // Protects the project's footage and guides, and the files `inputs`.
  explicit OutputGuard(const Project& project, std::vector<std::filesystem::path> inputs = {});

  void ProtectGuide(const std::filesystem::path& guide);

  // Throws Error if writing `output` would change anything that is protected.
  void Check(const std::filesystem::path& output) const;
  // The same for a job's several outputs, which must also be different files.
  void CheckEach(const std::vector<std::filesystem::path>& outputs) const;

 private:
  std::optional<FootageFiles> plate_;
  std::map<std::filesystem::path, FootageFiles> guides_;
  std::vector<std::filesystem::path> inputs_;
};

// Throws Error if the name is that of pictures or splines, which a project would be mistaken for.
void CheckProjectName(const std::filesystem::path& output);

}  // namespace rotofold
