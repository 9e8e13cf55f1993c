#pragma once

#include <filesystem>
#include <string>

#include "base/progress.h"
#include "synthetic/synthetic_shot.h"

namespace rotofold {

struct DemoOptions {
  SyntheticOptions shot = {.frames = 49, .shutter = 90};
  int key_interval = 8;
  std::string format = "jpg";  // The frames' extension: jpg, png or tif.
};

// Writes frames/####.jpg, project.json with a few keys, and truth.json with a key on every frame.
// Throws Error, before writing anything, if that would replace work that is not an earlier demo's.
void WriteDemo(const std::filesystem::path& folder, const DemoOptions& options, Progress& progress);

}  // namespace rotofold
