#include "plate/plate.h"

#include "base/error.h"

namespace rotofold {
namespace {

Image MatteOf(const Image& rgba) {
  Image matte(rgba.size(), 1);
  bool opaque = true;
  for (size_t i = 0; i < matte.values.size(); ++i) opaque &= rgba.values[4 * i + 3] == 1;
  for (size_t i = 0; i < matte.values.size(); ++i) {
    const float* pixel = &rgba.values[4 * i];
    const float value = opaque ? std::max({pixel[0], pixel[1], pixel[2]}) : pixel[3];
    matte.values[i] = value > 0 ? std::min(value, 1.0f) : 0;
  }
  return matte;
}

class MemoryPlate : public Plate {
 public:
  MemoryPlate(const PlateInfo& info, std::function<Image(int)> frames)
      : Plate(info), frames_(std::move(frames)) {}

 private:
  Image Decode(int frame, PixelRect region, int channels) const override {
    return WithChannels(Crop(frames_(frame), region), channels);
  }

  std::function<Image(int)> frames_;
};

}  // namespace

Image Plate::Read(int frame, Encoding encoding) const {
  return Read(frame, PixelRect::Whole(info_.size), encoding);
}

Image Plate::Read(int frame, PixelRect region, Encoding encoding) const {
  if (!info_.frames.Contains(frame)) {
    throw Error("frame {} is outside the footage, which runs from {} to {}", frame,
                info_.frames.first, info_.frames.last);
  }
  if (region.empty()) return {{}, encoding == Encoding::kMatte ? 1 : 3};
  const PixelRect whole = PixelRect::Whole(info_.size);
  if (Intersection(region, whole) != region) {
    throw Error("frame {}: {}x{} pixels at {}, {} reach outside the frame", frame, region.width,
                region.height, region.x, region.y);
  }
  // Whether alpha holds the matte is a question about the whole frame.
  if (encoding == Encoding::kMatte) return Crop(MatteOf(Decode(frame, whole, 4)), region);
  Image image = Decode(frame, region, 3);
  if (encoding != Encoding::kDecoded) Convert(image, encoding);
  return image;
}

std::shared_ptr<const Plate> MakePlate(const PlateInfo& info, std::function<Image(int)> frames) {
  return std::make_shared<MemoryPlate>(info, std::move(frames));
}

Image WithChannels(Image rgb, int channels) {
  if (channels == rgb.channels) return rgb;
  Image rgba(rgb.size(), channels, 1);
  for (size_t i = 0; 3 * i < rgb.values.size(); ++i) {
    std::copy_n(&rgb.values[3 * i], 3, &rgba.values[channels * i]);
  }
  return rgba;
}

}  // namespace rotofold
