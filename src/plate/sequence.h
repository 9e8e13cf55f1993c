#pragma once

#include <map>
#include <set>

#include "base/frame_range.h"
#include "plate/frame_pattern.h"

namespace rotofold {

// The files of an image sequence, as they were when it was found.
class Sequence {
 public:
  // From a pattern, one frame's name or a folder. An image with no number is frame 0 of its own
  // sequence. Throws Error if there are no frames, or if a folder holds several sequences.
  explicit Sequence(const std::filesystem::path& path);

  FrameRange frames() const { return {files_.begin()->first, files_.rbegin()->first}; }
  // Throws Error, naming the file, for a hole in the sequence.
  const std::filesystem::path& File(int frame) const;
  // Whether writing to `file` would replace a frame or change what the sequence's path names.
  bool Owns(const std::filesystem::path& file) const;

 private:
  std::optional<FramePattern> pattern_;
  bool whole_folder_ = false;
  std::map<int, std::filesystem::path> files_;
  std::set<std::filesystem::path> real_files_;  // With links followed.
};

}  // namespace rotofold
