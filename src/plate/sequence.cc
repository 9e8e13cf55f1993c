#include "plate/sequence.h"

#include <vector>

#include "base/error.h"
#include "plate/image_file.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;

// Hidden files are left out: they are unfinished frames, or another system's metadata.
std::vector<fs::directory_entry> List(const fs::path& folder, const fs::path& footage) {
  std::error_code error;
  std::vector<fs::directory_entry> entries;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
    if (!entry.path().filename().string().starts_with('.')) entries.push_back(entry);
  }
  if (error) throw Error("{}: cannot read the footage: {}", footage.string(), error.message());
  std::sort(entries.begin(), entries.end());
  return entries;
}

// A lone numbered image, such as a thumbnail, does not compete with a real sequence.
FramePattern OnlySequenceIn(const fs::path& folder) {
  std::map<std::pair<std::string, std::string>, std::pair<FramePattern, int>> groups;
  for (const auto& entry : List(folder, folder)) {
    const auto pattern = FramePattern::FromFrameName(entry.path());
    if (!pattern || !IsImageName(entry.path())) continue;
    auto& [shortest, count] = groups[{pattern->prefix, pattern->suffix}];
    if (count++ == 0 || pattern->padding < shortest.padding) shortest = *pattern;
  }
  if (groups.empty()) throw Error("{}: the folder has no numbered images", folder.string());
  const auto is_lone = [](const auto& group) { return group.second.second == 1; };
  if (!std::ranges::all_of(groups, is_lone)) std::erase_if(groups, is_lone);
  const auto name = [](auto group) { return group->second.first.WithHashes().filename().string(); };
  if (groups.size() > 1) {
    throw Error("{}: the folder has {} sequences, such as {} and {}; name one", folder.string(),
                groups.size(), name(groups.begin()), name(std::next(groups.begin())));
  }
  return groups.begin()->second.first;
}

// Files that are padded in another way are frames only if they agree with the pattern's padding
// but for the sign, or are unpadded numbers of another length, or if no file agrees with it.
bool IsPaddedLike(const FramePattern& pattern, const std::string& name) {
  std::string_view number(name);
  number = number.substr(pattern.prefix.size(),
                         name.size() - pattern.prefix.size() - pattern.suffix.size());
  if (std::ssize(number) == pattern.padding) return true;
  if (number.starts_with('-')) number.remove_prefix(1);
  return std::ssize(number) == pattern.padding ||
         (std::ssize(number) > pattern.padding && !number.starts_with('0'));
}

// The least padding among the files of one frame's sequence, since `10.png` may follow `9.png`.
int LeastPadding(const FramePattern& pattern, const std::vector<fs::directory_entry>& entries) {
  int least = pattern.padding;
  for (const auto& entry : entries) {
    const std::string name = entry.path().filename();
    if (!pattern.Match(name)) continue;
    least = std::min<int>(least, name.size() - pattern.prefix.size() - pattern.suffix.size());
  }
  return least;
}

}  // namespace

Sequence::Sequence(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  const bool one_frame = fs::is_regular_file(status);
  pattern_ = fs::is_directory(status) ? OnlySequenceIn(path)
             : one_frame              ? FramePattern::FromFrameName(path)
                                      : FramePattern::Parse(path);
  if (!pattern_) {
    if (!one_frame) throw Error("{}: cannot read the footage: no such file", path.string());
    files_[0] = path;
    return;
  }

  auto entries = List(pattern_->folder, path);
  const auto name = [](const fs::directory_entry& e) { return e.path().filename().string(); };
  std::erase_if(entries, [&](const auto& entry) { return !pattern_->Match(name(entry)); });
  const auto odd = [&](const auto& entry) { return !IsPaddedLike(*pattern_, name(entry)); };
  const bool leading_zero = one_frame && path.filename().string()[pattern_->prefix.size()] == '0';
  if ((one_frame && !leading_zero) || std::ranges::all_of(entries, odd)) {
    pattern_->padding = LeastPadding(*pattern_, entries);
  }
  if (!std::ranges::all_of(entries, odd)) std::erase_if(entries, odd);
  for (const auto& entry : entries) {
    const int frame = *pattern_->Match(name(entry));
    if (const auto [other, added] = files_.emplace(frame, entry.path()); !added) {
      throw Error("{}: both {} and {} are frame {}", path.string(),
                  other->second.filename().string(), name(entry), frame);
    }
  }
  if (files_.empty()) throw Error("{}: cannot read the footage: no file matches", path.string());
}

const fs::path& Sequence::File(int frame) const {
  const auto found = files_.find(frame);
  if (found != files_.end()) return found->second;
  throw Error("{}: frame {} is missing", pattern_->Path(frame).string(), frame);
}

}  // namespace rotofold
