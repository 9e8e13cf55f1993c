#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace rotofold {

struct FolderEntry {
  enum class Kind { kFolder, kSequence, kFile };
  Kind kind = Kind::kFile;
  std::string name;    // A sequence's has `#` for each digit.
  std::string detail;  // A sequence's frames.
};

// Folders first, and numbered images as one sequence each. Hidden files are left out, and so is a
// file whose extension is not among `extensions`, unless that is empty. Throws Error.
std::vector<FolderEntry> ListFolder(const std::filesystem::path& folder,
                                    const std::vector<std::string>& extensions);

// A name or a path as people type or paste it: with `~`, or spaces or quotes round it.
std::filesystem::path ResolveTypedPath(const std::filesystem::path& folder, std::string text);

// Whether the extension is that of something that can be rendered or exported, unlike ".v002".
bool NamesAnOutput(const std::filesystem::path& name);
// The name in another format, whose ending is such as ".nk" or ".####.png".
std::string WithEnding(std::string name, const std::string& ending);

}  // namespace rotofold
