#include "cli/values.h"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include "cli/command.h"
#include "project/limits.h"

namespace rotofold {
namespace {

// Two whole numbers with one of `separators` between them, or one that stands for both.
std::optional<std::pair<int, int>> ParsePair(const std::string& text, std::string_view separators) {
  const char* const end = text.data() + text.size();
  std::pair<int, int> pair;
  std::from_chars_result read = std::from_chars(text.data(), end, pair.first);
  pair.second = pair.first;
  if (read.ec == std::errc() && separators.find(*read.ptr) != std::string_view::npos) {
    read = std::from_chars(read.ptr + 1, end, pair.second);
  }
  if (read.ec != std::errc() || read.ptr != end) return {};
  return pair;
}

}  // namespace

FrameRange ParseFrames(const std::string& text) {
  const auto pair = ParsePair(text, "-");
  if (!pair || pair->second < pair->first) {
    throw UsageError(fmt::format("--frames: \"{}\" is not a frame or a rising range A-B", text));
  }
  return {pair->first, pair->second};
}

Size ParseSize(const std::string& text) {
  constexpr std::string_view kTimes = "xX";
  const auto [width, height] = ParsePair(text, kTimes).value_or(std::pair(0, 0));
  if (text.find_first_of(kTimes) == std::string::npos || std::min(width, height) < 1 ||
      std::max(width, height) > kMaxImageSide) {
    throw UsageError(fmt::format("--size: \"{}\" is not a size such as 1920x1080", text));
  }
  return {width, height};
}

std::string Printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
  return text;
}

void PrintNotes(std::span<const std::string> notes) {
  for (const std::string& note : notes) fmt::print(stderr, "note: {}\n", Printable(note));
}

}  // namespace rotofold
