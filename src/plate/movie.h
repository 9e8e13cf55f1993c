#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "plate/image_file.h"
#include "plate/plate.h"

namespace rotofold {

// A movie's frames, upright, counted from 0 in the order that they are shown.
class MovieReader {
 public:
  virtual ~MovieReader() = default;
  virtual const PlateInfo& info() const = 0;
  // RGB or RGBA. Safe from any thread, and the same whatever was read before.
  virtual Image Read(int frame, PixelRect region, int channels) = 0;
};

// Whether the extension is that of a movie that WriteMovie can make.
bool IsMovieName(const std::filesystem::path& path);

// Writes a movie for review, atomically: ProRes in a .mov, otherwise H.264. `frames` is asked for
// each of `info.frames` in order, and gives sRGB or grey.
void WriteMovie(const std::filesystem::path& path, const PlateInfo& info,
                const std::function<Image(int)>& frames);

// The `ffmpeg` module.
extern "C" {
MovieReader* RotofoldOpenMovie(const std::filesystem::path& path);
void RotofoldWriteMovie(const std::filesystem::path& path, const std::string& name,
                        const PlateInfo& info, const std::function<Image(int)>& frames);
}

}  // namespace rotofold
