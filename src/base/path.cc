#include "base/path.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;

constexpr int kMostLinks = 40;  // As in Linux.

fs::path Follow(fs::path real, int links) {
  std::error_code error;
  // The first pass stops following links at `missing/..`, which it then removes.
  for (int pass = 0; pass < 2; ++pass) {
    fs::path followed = fs::weakly_canonical(real, error);
    real = error ? real.lexically_normal() : std::move(followed);
  }
  // Nor does it follow a link to a file that is yet to exist.
  if (!error && links > 0 && fs::is_symlink(real, error)) {
    return Follow(real.parent_path() / fs::read_symlink(real, error), links - 1);
  }
  return real;
}

}  // namespace

fs::path RealPath(const fs::path& path) {
  return Follow(fs::absolute(path.empty() ? "." : path), kMostLinks);
}

bool SameFile(const fs::path& a, const fs::path& b) {
  const fs::path real_a = RealPath(a);
  const fs::path real_b = RealPath(b);
  std::error_code missing;
  return real_a == real_b || fs::equivalent(real_a, real_b, missing);
}

}  // namespace rotofold
