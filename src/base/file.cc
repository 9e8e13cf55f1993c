#include "base/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>
#include <tuple>

#include "base/error.h"
#include "base/path.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;

constexpr fs::perms kAnyWrite =
    fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;

[[noreturn]] void ThrowErrno() { throw std::system_error(errno, std::generic_category()); }

bool Sync(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool synced = fsync(descriptor) == 0;
  close(descriptor);
  return synced;
}

void CreatePrivate(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor < 0) ThrowErrno();
  close(descriptor);
}

// As far as is allowed: only root may name the owner, and some shared drives have no permissions.
void GrantAccess(const fs::path& path, const struct stat& like) {
  std::ignore = chown(path.c_str(), -1, like.st_gid);
  chmod(path.c_str(), like.st_mode);
  std::ignore = chown(path.c_str(), like.st_uid, -1);
}

void WriteBeside(const fs::path& target, const std::function<void(const fs::path&)>& write,
                 Durability durability) {
  const bool durable = durability == Durability::kSurvivesPowerLoss;
  // Random, because machines of a farm share folders but not process numbers.
  std::random_device random;
  const fs::path temporary =
      target.parent_path() /
      fmt::format(".rotofold-{:08x}{:08x}{}", random(), random(), target.extension().string());
  struct stat earlier = {};
  const bool replaces = stat(target.c_str(), &earlier) == 0;
  try {
    if (replaces) CreatePrivate(temporary);
    write(temporary);
    if (durable && !Sync(temporary)) ThrowErrno();
    if (replaces) GrantAccess(temporary, earlier);
    fs::rename(temporary, target);
  } catch (...) {
    std::error_code ignored;
    fs::remove(temporary, ignored);
    throw;
  }
  // Some network file systems cannot sync a folder; the file is whole either way.
  if (durable) Sync(target.parent_path());
}

}  // namespace

std::string ReadFile(const fs::path& path, std::uintmax_t max_bytes) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) throw Error("{}: cannot read: {}", path.string(), error.message());
  if (size > max_bytes) {
    throw Error("{}: {} bytes is over the limit of {}", path.string(), size, max_bytes);
  }
  std::string contents(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(contents.data(), std::ssize(contents))) {
    throw Error("{}: cannot read: {}", path.string(), std::strerror(errno));
  }
  return contents;
}

void ReplaceFile(const fs::path& path, const std::function<void(const fs::path&)>& write,
                 Durability durability) {
  try {
    const fs::path target = RealPath(path);
    if (const fs::file_status status = fs::status(target); fs::exists(status)) {
      if (!fs::is_regular_file(status)) {
        throw Error("{}: cannot write: it is not an ordinary file", path.string());
      }
      // Renaming needs only the folder's permission, and would pass over the file's.
      if ((status.permissions() & kAnyWrite) == fs::perms::none) {
        throw Error("{}: cannot write: the file is read-only", path.string());
      }
      if (faccessat(AT_FDCWD, target.c_str(), W_OK, AT_EACCESS) != 0) ThrowErrno();
    }
    fs::create_directories(target.parent_path());
    WriteBeside(target, write, durability);
  } catch (const std::system_error& error) {
    throw Error("{}: cannot write: {}", path.string(), error.code().message());
  }
}

void WriteFile(const fs::path& path, std::string_view contents, Durability durability) {
  const auto write = [&](const fs::path& temporary) {
    std::ofstream file(temporary, std::ios::binary);
    file << contents;
    file.close();
    if (!file) ThrowErrno();
  };
  ReplaceFile(path, write, durability);
}

}  // namespace rotofold
