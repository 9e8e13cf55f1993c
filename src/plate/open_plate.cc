#include "base/error.h"
#include "base/limits.h"
#include "base/module.h"
#include "plate/color.h"
#include "plate/movie.h"
#include "plate/plate.h"
#include "plate/sequence.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;

void CheckFrames(FrameRange frames, const fs::path& footage) {
  if (frames.first < -kMaxFrameNumber || frames.last > kMaxFrameNumber ||
      frames.size() > kMaxFrameSpan) {
    throw Error("{}: frames {} to {} are over the limit of {} frames, numbered up to {}",
                footage.string(), frames.first, frames.last, kMaxFrameSpan, kMaxFrameNumber);
  }
}

class SequencePlate : public Plate {
 public:
  SequencePlate(Sequence sequence, const ImageInfo& first, const std::string& color_space)
      : Plate({first.size, sequence.frames(), first.pixel_aspect,
               first.frame_rate > 0 ? first.frame_rate : kDefaultFrameRate}),
        sequence_(std::move(sequence)),
        color_(color_space, sequence_.File(info().frames.first), first.transfer) {}

 private:
  Image Decode(int frame, PixelRect region, int channels) const override {
    const fs::path& file = sequence_.File(frame);
    const auto reader = OpenImage(file);
    if (const Size size = reader->info().size; size != info().size) {
      throw Error("{}: frame {} is {}x{}, but the first frame is {}x{}", file.string(), frame,
                  size.width, size.height, info().size.width, info().size.height);
    }
    return reader->Read(region, channels);
  }
  void Convert(Image& image, Encoding encoding) const override { color_.Convert(image, encoding); }

  Sequence sequence_;
  ColorConverter color_;
};

class MoviePlate : public Plate {
 public:
  MoviePlate(const fs::path& path, std::unique_ptr<MovieReader> reader,
             const std::string& color_space)
      : Plate(reader->info()),
        reader_(std::move(reader)),
        color_(color_space, path, Transfer::kDisplay) {
    CheckImageSize(info().size, path);
    CheckFrames(info().frames, path);
  }

 private:
  Image Decode(int frame, PixelRect region, int channels) const override {
    return reader_->Read(frame, region, channels);
  }
  void Convert(Image& image, Encoding encoding) const override { color_.Convert(image, encoding); }

  std::unique_ptr<MovieReader> reader_;
  ColorConverter color_;
};

}  // namespace

std::shared_ptr<const Plate> OpenPlate(const fs::path& path, const std::string& color_space) {
  std::error_code ignored;
  if (fs::is_regular_file(path, ignored) && !IsImageName(path)) {
    const auto open =
        LoadModuleFunction<decltype(RotofoldOpenMovie)>("ffmpeg", "RotofoldOpenMovie");
    return std::make_shared<MoviePlate>(path, std::unique_ptr<MovieReader>(open(path)),
                                        color_space);
  }
  Sequence sequence(path);
  CheckFrames(sequence.frames(), path);
  const ImageInfo first = OpenImage(sequence.File(sequence.frames().first))->info();
  return std::make_shared<SequencePlate>(std::move(sequence), first, color_space);
}

}  // namespace rotofold
