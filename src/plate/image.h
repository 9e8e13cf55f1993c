#pragma once

#include <cstddef>
#include <vector>

#include "base/geometry.h"

namespace rotofold {

// Whole pixels: columns [x, x + width) of rows [y, y + height).
struct PixelRect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  static PixelRect Whole(Size size) { return {0, 0, size.width, size.height}; }
  int right() const { return x + width; }
  int bottom() const { return y + height; }
  Size size() const { return {width, height}; }
  bool empty() const { return width <= 0 || height <= 0; }
  bool operator==(const PixelRect&) const = default;
};

inline PixelRect Intersection(PixelRect a, PixelRect b) {
  const int x = std::max(a.x, b.x);
  const int y = std::max(a.y, b.y);
  return {x, y, std::max(std::min(a.right(), b.right()) - x, 0),
          std::max(std::min(a.bottom(), b.bottom()) - y, 0)};
}

// The pixels of a frame that lie within `margin` of `box`. Empty if there are none.
PixelRect PixelsAround(const Box& box, double margin, Size frame);

// Float pixels, row by row from the top, with each pixel's channels side by side.
struct Image {
  int width = 0;
  int height = 0;
  int channels = 0;
  std::vector<float> values;

  Image() = default;
  Image(Size size, int num_channels, float fill = 0)
      : width(size.width),
        height(size.height),
        channels(num_channels),
        values(static_cast<std::size_t>(width) * height * channels, fill) {}

  Size size() const { return {width, height}; }
  float* Pixel(int x, int y) { return values.data() + Offset(x, y); }
  const float* Pixel(int x, int y) const { return values.data() + Offset(x, y); }
  std::size_t Offset(int x, int y) const {
    return (static_cast<std::size_t>(y) * width + x) * channels;
  }
  bool operator==(const Image&) const = default;
};

// `region` must lie inside the image.
Image Crop(const Image& image, PixelRect region);

}  // namespace rotofold
