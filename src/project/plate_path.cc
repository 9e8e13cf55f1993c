#include "project/plate_path.h"

#include "base/path.h"
#include "plate/frame_pattern.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;

bool LeadsOutside(const fs::path& relative) { return *relative.begin() == ".."; }

}  // namespace

StoredPlate StorePlate(const fs::path& plate, const fs::path& project) {
  const fs::path folder = RealPath(project).parent_path();
  const fs::path given = fs::absolute(plate).lexically_normal();
  for (const fs::path& spelling : {given, RealPath(given.parent_path()) / given.filename()}) {
    const fs::path relative = spelling.lexically_relative(folder);
    if (!LeadsOutside(relative)) return {relative};
  }
  return {given.lexically_relative(folder), given};
}

fs::path ResolvePlate(const StoredPlate& plate, const fs::path& project) {
  fs::path beside = (RealPath(project).parent_path() / plate.relative).lexically_normal();
  // Once someone has typed another plate into the file, the old absolute path no longer counts.
  std::string tail = plate.relative.string();
  while (tail.starts_with("../")) tail.erase(0, 3);
  const bool same_footage = plate.absolute.string().ends_with("/" + tail);
  const bool moved = same_footage && plate.absolute != beside;
  return moved && !AnyFileExists(beside) && AnyFileExists(plate.absolute) ? plate.absolute : beside;
}

}  // namespace rotofold
