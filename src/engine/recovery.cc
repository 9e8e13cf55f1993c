#include "engine/recovery.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <random>

#include "base/file.h"
#include "base/path.h"
#include "project/file.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;

constexpr const char* kProjectName = "project.json";
constexpr const char* kOriginName = "origin";

}  // namespace

std::string FileStamp(const fs::path& file) {
  struct stat status = {};
  if (stat(file.c_str(), &status) != 0) return {};
  return fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec);
}

Origin SaveUnlessChanged(const Project& project, const fs::path& file, const Origin& origin) {
  const fs::path target = RealPath(file);
  // Held from the check to the write, so that of two programs saving at once the second is told.
  const FileLock lock(target.parent_path(), FileLock::Wait::kUntilFree);
  const std::string stamp = FileStamp(target);
  if (!stamp.empty() && stamp != origin.stamp && !origin.file.empty() &&
      SameFile(target, origin.file)) {
    throw SaveConflict("{}: another program has changed it since it was opened", file.string());
  }
  SaveProject(project, file);
  return {file, FileStamp(target)};
}

FileLock::FileLock(const fs::path& path, Wait wait)
    : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) return;
  const int operation = wait == Wait::kNever ? LOCK_EX | LOCK_NB : LOCK_EX;
  contested_ = flock(descriptor_, operation) != 0 && errno == EWOULDBLOCK;
}

FileLock::~FileLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

Autosave::Autosave(const fs::path& recovery_folder) {
  std::random_device random;
  folder_ = recovery_folder / fmt::format("{:08x}{:08x}", random(), random());
}

void Autosave::Write(const Project& project, const Origin& origin) {
  std::error_code error;
  if (fs::create_directories(folder_, error)) lock_.emplace(folder_, FileLock::Wait::kUntilFree);
  if (error) throw Error("{}: cannot autosave: {}", folder_.string(), error.message());
  WriteFile(folder_ / kOriginName, origin.stamp + "\n" + origin.file.string());
  SaveProject(project, folder_ / kProjectName);
}

void Autosave::Remove() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
  lock_.reset();
}

std::vector<Orphan> FindOrphans(const fs::path& recovery_folder) {
  std::vector<Orphan> orphans;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(recovery_folder, error)) {
    Orphan orphan = {entry.path() / kProjectName};
    orphan.time = fs::last_write_time(orphan.project, error);
    if (error || FileLock(entry.path(), FileLock::Wait::kNever).contested()) continue;
    std::ifstream origin(entry.path() / kOriginName);
    std::string file;
    std::getline(origin, orphan.origin.stamp);
    std::getline(origin, file, '\0');
    orphan.origin.file = file;
    orphans.push_back(std::move(orphan));
  }
  std::ranges::sort(orphans, std::greater(), &Orphan::time);
  return orphans;
}

void RemoveOrphan(const Orphan& orphan) { fs::remove_all(orphan.project.parent_path()); }

}  // namespace rotofold
