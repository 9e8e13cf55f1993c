#pragma once

#include <set>

#include "plate/frame_pattern.h"

namespace rotofold {

// The files that a path for OpenPlate stands for, by their names alone, so that footage is known
// even when it is incomplete, damaged or ambiguous.
class FootageFiles {
 public:
  explicit FootageFiles(const std::filesystem::path& footage);

  // Whether writing `file`, a RealPath, would replace a part of the footage or add a frame to it.
  bool Owns(const std::filesystem::path& file) const;

 private:
  bool IsFrameName(const std::filesystem::path& name) const;

  std::filesystem::path folder_;
  bool whole_folder_ = false;
  std::optional<FramePattern> pattern_;
  std::set<std::filesystem::path> linked_;  // Where the frames that are links lead.
  std::filesystem::path itself_;
};

}  // namespace rotofold
