#include "editor/picture.h"

#include <array>
#include <bit>
#include <cstring>

#include "plate/codecs.h"

namespace rotofold {
namespace {

using Bytes = std::vector<std::uint8_t>;

template <typename T>
Picture Share(Size size, Picture::Format format, std::vector<T> values) {
  const auto owner = std::make_shared<const std::vector<T>>(std::move(values));
  return {size, format, {owner, owner->data()}};
}

class PicturePlate : public Plate {
 public:
  PicturePlate(const Picture& picture, int frame)
      : Plate({picture.size, {frame, frame}}), picture_(picture) {}

 private:
  Image Decode(int /*frame*/, PixelRect region, int channels) const override {
    Image image(region.size(), channels);
    const auto* bytes = static_cast<const std::uint8_t*>(picture_.pixels.get());
    std::vector<float> row(4 * size_t(region.width));
    for (int y = 0; y < region.height; ++y) {
      Normalize(bytes + 4 * (size_t(region.y + y) * picture_.size.width + region.x), row.size(),
                row.data());
      for (int c = 0; c < channels; ++c) {
        for (int x = 0; x < region.width; ++x) image.Pixel(x, y)[c] = row[4 * x + c];
      }
    }
    return image;
  }

  Picture picture_;
};

}  // namespace

Picture FloatPicture(Image image) {
  const auto format =
      image.channels == 1 ? Picture::Format::kGreyFloats : Picture::Format::kRgbFloats;
  const Size size = image.size();
  return Share(size, format, std::move(image.values));
}

Picture BytePicture(const Image& image) {
  const size_t width = image.width;
  std::vector<std::uint32_t> pixels(width * image.height);
  Bytes row(3 * width + 1);
  constexpr auto kOpaque = std::bit_cast<std::uint32_t>(std::array<std::uint8_t, 4>{0, 0, 0, 255});
  for (int y = 0; y < image.height; ++y) {
    Quantize(image.Pixel(0, y), 3 * width, row.data());
    std::uint32_t* out = &pixels[y * width];
    for (size_t x = 0; x < width; ++x) {
      std::uint32_t pixel = 0;
      std::memcpy(&pixel, &row[3 * x], sizeof pixel);
      out[x] = pixel | kOpaque;
    }
  }
  return Share(image.size(), Picture::Format::kRgbaBytes, std::move(pixels));
}

Picture Reduced(const Picture& picture, int width) {
  const int factor = std::min((picture.size.width + width - 1) / width, picture.size.height);
  if (factor == 1) return picture;
  const Size size = {picture.size.width / factor, picture.size.height / factor};
  const auto* source = static_cast<const std::uint8_t*>(picture.pixels.get());
  Bytes bytes;
  std::vector<int> sums(4 * size_t(picture.size.width));
  for (int y = 0; y < size.height; ++y) {
    std::ranges::fill(sums, 0);
    for (int row = y * factor; row < (y + 1) * factor; ++row) {
      std::transform(sums.begin(), sums.end(), source + row * sums.size(), sums.begin(),
                     std::plus());
    }
    for (int i = 0; i < 4 * size.width; ++i) {
      int sum = 0;
      for (int dx = 0; dx < factor; ++dx) sum += sums[4 * (i / 4 * factor + dx) + i % 4];
      bytes.push_back(sum / (factor * factor));
    }
  }
  return Share(size, Picture::Format::kRgbaBytes, std::move(bytes));
}

std::shared_ptr<const Plate> AsPlate(const Picture& picture, int frame) {
  return picture ? std::make_shared<PicturePlate>(picture, frame) : nullptr;
}

}  // namespace rotofold
