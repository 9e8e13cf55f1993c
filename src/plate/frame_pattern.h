#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace rotofold {

// The names of a sequence's files: a frame number between a prefix and a suffix.
struct FramePattern {
  std::filesystem::path folder;
  std::string prefix;
  int padding = 1;  // The least number of characters, a minus sign included, as in printf.
  std::string suffix;

  // From the last `####`, `%04d` or `%d` in the file name, if it has one.
  static std::optional<FramePattern> Parse(const std::filesystem::path& path);
  // From one frame's name, whose last number before the extension is the frame. A dash before it is
  // a sign only at the start of the name or after `.`, `_` or another dash.
  static std::optional<FramePattern> FromFrameName(const std::filesystem::path& path);

  std::filesystem::path Path(int frame) const;
  // The frame that a file name stands for, however it is padded.
  std::optional<int> Match(std::string_view file_name) const;
  // The pattern with `#` for each digit.
  std::filesystem::path WithHashes() const;
};

// Whether the file is there or, if `path` is a pattern, any frame of it.
bool AnyFileExists(const std::filesystem::path& path);

}  // namespace rotofold
