#pragma once

#include <map>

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

 private:
  std::optional<FramePattern> pattern_;
  std::map<int, std::filesystem::path> files_;
};

}  // namespace rotofold
