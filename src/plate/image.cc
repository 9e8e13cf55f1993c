#include "plate/image.h"

namespace rotofold {

PixelRect PixelsAround(const Box& box, double margin, Size frame) {
  // Unlike std::clamp, this turns NaN into 0.
  const auto limit = [](double value, int most) {
    return static_cast<int>(value > 0 ? std::min<double>(value, most) : 0);
  };
  const int x = limit(box.min.x - margin, frame.width);
  const int y = limit(box.min.y - margin, frame.height);
  const PixelRect rect = {x, y, limit(std::ceil(box.max.x + margin), frame.width) - x,
                          limit(std::ceil(box.max.y + margin), frame.height) - y};
  return rect.empty() ? PixelRect{} : rect;
}

Image Crop(const Image& image, PixelRect region) {
  Image crop(region.size(), image.channels);
  for (int y = 0; y < region.height; ++y) {
    std::copy_n(image.Pixel(region.x, region.y + y), region.width * image.channels,
                crop.Pixel(0, y));
  }
  return crop;
}

}  // namespace rotofold
