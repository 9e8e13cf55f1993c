#pragma once

#include <optional>

#include "editor/folder_listing.h"
#include "editor/window/ui.h"

namespace rotofold {

// The body of a file dialog. One click enters a folder or names a file.
class FileBrowser {
 public:
  struct Options {
    const char* verb = "Open";
    std::filesystem::path folder;
    std::string name;
    // The files to list; empty for all. A new name with another extension gets the first.
    std::vector<std::string> extensions;
    bool writes = false;  // Then it asks before a file is replaced.
  };

  explicit FileBrowser(Options options);

  // Where it was left, with the folder listed afresh.
  void Reopen();

  // The folder, its contents and the name.
  void DrawFiles(Ui& ui);
  // Returns the path once it is confirmed, or a file to read is dropped on the window.
  std::optional<std::filesystem::path> DrawButtons(Ui& ui);

  // What a name that has no format is given, such as ".####.png". A change reaches the name at
  // once.
  void SetEnding(const std::string& ending);

 private:
  void Enter(const std::filesystem::path& folder);
  // A folder, or a file in its folder.
  void GoTo(const std::filesystem::path& path);
  void DrawEntries();

  Options options_;
  std::vector<FolderEntry> entries_;
  std::string typed_folder_;
  std::string ending_;
  std::string problem_;
  std::filesystem::path warned_of_;
  bool wants_focus_ = true;
  bool chosen_ = false;
};

}  // namespace rotofold
