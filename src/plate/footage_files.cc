#include "plate/footage_files.h"

#include "base/path.h"
#include "base/text.h"
#include "plate/image_file.h"

namespace rotofold {

namespace fs = std::filesystem;

// Names are compared in lower case, since shared drives often ignore the difference.
FootageFiles::FootageFiles(const fs::path& footage) : itself_(RealPath(footage)) {
  std::error_code error;
  whole_folder_ = fs::is_directory(footage, error);
  folder_ = whole_folder_ ? itself_ : RealPath(footage.parent_path());
  const fs::path name = LowerCase(footage.filename());
  if (!fs::is_regular_file(footage, error)) {
    pattern_ = FramePattern::Parse(name);
  } else if (IsImageName(name)) {
    pattern_ = FramePattern::FromFrameName(name);
  }
  if (!pattern_ && !whole_folder_) return;
  for (const auto& entry : fs::directory_iterator(folder_, error)) {
    if (entry.is_symlink(error) && IsFrameName(entry.path().filename())) {
      linked_.insert(RealPath(entry.path()));
    }
  }
}

bool FootageFiles::IsFrameName(const fs::path& name) const {
  if (whole_folder_) return IsImageName(name) && FramePattern::FromFrameName(name);
  return pattern_ && pattern_->Match(LowerCase(name));
}

bool FootageFiles::Owns(const fs::path& file) const {
  std::error_code missing;
  if (IsFrameName(file.filename()) && fs::equivalent(file.parent_path(), folder_, missing)) {
    return true;
  }
  return linked_.contains(file) || fs::equivalent(file, itself_, missing);
}

}  // namespace rotofold
