#include "plate/movie.h"

#include "base/file.h"
#include "base/module.h"

namespace rotofold {

bool IsMovieName(const std::filesystem::path& path) {
  const std::string extension = ExtensionOf(path);
  return extension == ".mov" || extension == ".mp4" || extension == ".mkv";
}

void WriteMovie(const std::filesystem::path& path, const PlateInfo& info,
                const std::function<Image(int)>& frames) {
  const auto write =
      LoadModuleFunction<decltype(RotofoldWriteMovie)>("ffmpeg", "RotofoldWriteMovie");
  const auto fill = [&](const std::filesystem::path& temporary) {
    write(temporary, path, info, frames);
  };
  ReplaceFile(path, fill, Durability::kSurvivesKill);
}

}  // namespace rotofold
