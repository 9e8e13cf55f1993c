#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/error.h"
#include "project/document.h"

namespace rotofold {

// A project's file, and which version of it the work in hand began from.
struct Origin {
  std::filesystem::path file;  // Empty until the project is first saved.
  std::string stamp;
};

// Changes whenever the file is written. Empty if there is no such file.
std::string FileStamp(const std::filesystem::path& file);

// Something else has written the project's file since it was read.
class SaveConflict : public Error {
 public:
  using Error::Error;
};

// Saves to `file`, and returns the project's new origin. Throws SaveConflict if that would replace
// a later version of `origin`.
Origin SaveUnlessChanged(const Project& project, const std::filesystem::path& file,
                         const Origin& origin);

// An exclusive advisory lock, which the system drops when its process dies.
class FileLock {
 public:
  enum class Wait { kUntilFree, kNever };
  FileLock(const std::filesystem::path& path, Wait wait);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  // Whether another has it. A file system without locks never says so.
  bool contested() const { return contested_; }

 private:
  int descriptor_;
  bool contested_ = false;
};

// Unsaved work, in a folder of its own that stays locked for as long as its editor lives.
class Autosave {
 public:
  explicit Autosave(const std::filesystem::path& recovery_folder);

  void Write(const Project& project, const Origin& origin);
  void Remove();

 private:
  std::filesystem::path folder_;
  std::optional<FileLock> lock_;
};

// An autosave whose editor died.
struct Orphan {
  std::filesystem::path project;
  Origin origin;
  std::filesystem::file_time_type time;
};

// Newest first.
std::vector<Orphan> FindOrphans(const std::filesystem::path& recovery_folder);
void RemoveOrphan(const Orphan& orphan);

}  // namespace rotofold
