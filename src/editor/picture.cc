#include "editor/picture.h"

#include "plate/codecs.h"

namespace rotofold {
namespace {

using Bytes = std::vector<std::uint8_t>;

template <typename T>
Picture Share(Size size, Picture::Format format, std::vector<T> values) {
  const auto owner = std::make_shared<const std::vector<T>>(std::move(values));
  return {size, format, {owner, owner->data()}};
}

}  // namespace

Picture FloatPicture(Image image) {
  const auto format =
      image.channels == 1 ? Picture::Format::kGreyFloats : Picture::Format::kRgbFloats;
  const Size size = image.size();
  return Share(size, format, std::move(image.values));
}

Picture BytePicture(const Image& image) {
  const size_t width = image.width;
  Bytes bytes(4 * width * image.height, 255);
  Bytes row(3 * width);
  for (int y = 0; y < image.height; ++y) {
    Quantize(image.Pixel(0, y), row.size(), row.data());
    for (size_t x = 0; x < width; ++x) std::copy_n(&row[3 * x], 3, &bytes[4 * (y * width + x)]);
  }
  return Share(image.size(), Picture::Format::kRgbaBytes, std::move(bytes));
}

Picture Reduced(const Picture& picture, int width) {
  const int factor = std::min((picture.size.width + width - 1) / width, picture.size.height);
  if (factor == 1) return picture;
  const Size size = {picture.size.width / factor, picture.size.height / factor};
  const auto* source = static_cast<const std::uint8_t*>(picture.pixels.get());
  Bytes bytes;
  std::vector<int> sums;
  for (int y = 0; y < size.height; ++y) {
    sums.assign(4 * size_t(size.width), 0);
    for (int row = y * factor; row < (y + 1) * factor; ++row) {
      const std::uint8_t* pixel = source + 4 * size_t(row) * picture.size.width;
      for (int x = 0; x < size.width; ++x) {
        for (int i = 0; i < 4 * factor; ++i) sums[4 * x + i % 4] += *pixel++;
      }
    }
    for (const int sum : sums) bytes.push_back(sum / (factor * factor));
  }
  return Share(size, Picture::Format::kRgbaBytes, std::move(bytes));
}

}  // namespace rotofold
