#include "editor/folder_listing.h"

#include <map>

#include "base/error.h"
#include "exchange/export.h"
#include "plate/frame_pattern.h"
#include "plate/image_file.h"
#include "plate/movie.h"

namespace rotofold {

namespace fs = std::filesystem;

std::vector<FolderEntry> ListFolder(const fs::path& folder,
                                    const std::vector<std::string>& extensions) {
  using Kind = FolderEntry::Kind;
  std::vector<FolderEntry> entries;
  std::map<std::pair<std::string, std::string>, std::map<int, fs::path>> sequences;
  std::error_code error, ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.')) continue;
    if (entry.is_directory(ignored)) {
      entries.push_back({Kind::kFolder, name});
    } else if (extensions.empty() || std::ranges::count(extensions, ExtensionOf(name)) > 0) {
      const auto pattern = IsImageName(name) ? FramePattern::FromFrameName(name) : std::nullopt;
      if (const std::optional<int> frame = pattern ? pattern->Match(name) : std::nullopt) {
        sequences[{pattern->prefix, pattern->suffix}][*frame] = name;
      } else {
        entries.push_back({Kind::kFile, name});
      }
    }
  }
  if (error) throw Error("{}: cannot list: {}", folder.string(), error.message());
  for (const auto& [affixes, frames] : sequences) {
    const auto& [first, name] = *frames.begin();
    entries.push_back(frames.size() == 1
                          ? FolderEntry{Kind::kFile, name}
                          : FolderEntry{Kind::kSequence,
                                        FramePattern::FromFrameName(name)->WithHashes().filename(),
                                        fmt::format("{} to {}", first, frames.rbegin()->first)});
  }
  std::ranges::sort(entries, {}, [](const FolderEntry& entry) {
    std::string folded = entry.name;
    for (char& letter : folded) letter = char(std::tolower(static_cast<unsigned char>(letter)));
    return std::pair(entry.kind != Kind::kFolder, folded);
  });
  return entries;
}

fs::path ResolveTypedPath(const fs::path& folder, std::string text) {
  constexpr const char* kWrapping = " \t\r\n\"'";
  text.erase(0, text.find_first_not_of(kWrapping));
  text.erase(text.find_last_not_of(kWrapping) + 1);
  const char* home = std::getenv("HOME");
  if (home && (text == "~" || text.starts_with("~/"))) text.replace(0, 1, home);
  return (folder / text).lexically_normal();
}

bool NamesAnOutput(const fs::path& name) {
  if (IsImageName(name) || IsMovieName(name)) return true;
  try {
    ExportFormatOf(name);
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::string WithEnding(std::string name, const std::string& ending) {
  if (NamesAnOutput(name)) name = fs::path(name).replace_extension();
  if (!name.ends_with('#')) return name + ending;
  if (ending.starts_with(".#")) return name + ExtensionOf(ending);
  return name.substr(0, name.find_last_not_of("#._/") + 1) + ending;
}

}  // namespace rotofold
