#include "plate/frame_pattern.h"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

namespace rotofold {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr auto kNone = std::string::npos;

// Where the run of `characters` that ends at `last` begins.
size_t RunStart(const std::string& text, std::string_view characters, size_t last) {
  return text.find_last_not_of(characters, last) + 1;
}

}  // namespace

std::optional<FramePattern> FramePattern::Parse(const std::filesystem::path& path) {
  constexpr size_t kMaxWidthDigits = 2;
  const std::string name = path.filename();
  const auto around = [&](size_t first, size_t last, int padding) {
    return FramePattern{path.parent_path(), name.substr(0, first), padding, name.substr(last + 1)};
  };
  for (size_t last = name.size(); last-- > 0;) {
    if (name[last] == '#') {
      const size_t first = RunStart(name, "#", last);
      return around(first, last, static_cast<int>(last - first + 1));
    }
    if (name[last] != 'd' || last == 0) continue;
    const size_t width = RunStart(name, kDigits, last - 1);
    if (width == 0 || name[width - 1] != '%' || last - width > kMaxWidthDigits + 1) continue;
    int padding = 1;
    std::from_chars(&name[width], &name[last], padding);
    return around(width - 1, last, std::max(padding, 1));
  }
  return std::nullopt;
}

std::optional<FramePattern> FramePattern::FromFrameName(const std::filesystem::path& path) {
  const std::string name = path.filename();
  const size_t last = path.stem().string().find_last_of(kDigits);
  if (last == kNone) return std::nullopt;
  size_t first = RunStart(name, kDigits, last);
  if (first > 0 && name[first - 1] == '-' &&
      (first == 1 || std::string_view("._-").find(name[first - 2]) != kNone)) {
    --first;
  }
  const FramePattern pattern{path.parent_path(), name.substr(0, first),
                             static_cast<int>(last - first + 1), name.substr(last + 1)};
  return pattern.Match(name) ? std::optional(pattern) : std::nullopt;
}

std::filesystem::path FramePattern::Path(int frame) const {
  return folder / fmt::format("{}{:0{}d}{}", prefix, frame, padding, suffix);
}

std::optional<int> FramePattern::Match(std::string_view file_name) const {
  if (file_name.size() <= prefix.size() + suffix.size() || !file_name.starts_with(prefix) ||
      !file_name.ends_with(suffix)) {
    return std::nullopt;
  }
  const char* end = file_name.data() + file_name.size() - suffix.size();
  int frame = 0;
  const auto [stop, error] = std::from_chars(file_name.data() + prefix.size(), end, frame);
  return error == std::errc() && stop == end ? std::optional(frame) : std::nullopt;
}

std::filesystem::path FramePattern::WithHashes() const {
  return folder / (prefix + std::string(padding, '#') + suffix);
}

bool AnyFileExists(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::exists(path, ignored)) return true;
  const std::optional<FramePattern> pattern = FramePattern::Parse(path);
  const auto is_frame = [&](const std::filesystem::directory_entry& entry) {
    return pattern->Match(entry.path().filename().string()).has_value();
  };
  return pattern && std::ranges::any_of(
                        std::filesystem::directory_iterator(pattern->folder, ignored), is_frame);
}

}  // namespace rotofold
