#include "base/path.h"

namespace rotofold {

namespace fs = std::filesystem;

fs::path RealPath(const fs::path& path) {
  fs::path real = fs::absolute(path.empty() ? "." : path);
  // The first pass stops following links at `missing/..`, which it then removes.
  for (int pass = 0; pass < 2; ++pass) {
    std::error_code error;
    fs::path followed = fs::weakly_canonical(real, error);
    real = error ? real.lexically_normal() : std::move(followed);
  }
  return real;
}

bool SameFile(const fs::path& a, const fs::path& b) {
  const fs::path real_a = RealPath(a);
  const fs::path real_b = RealPath(b);
  std::error_code missing;
  return real_a == real_b || fs::equivalent(real_a, real_b, missing);
}

}  // namespace rotofold
