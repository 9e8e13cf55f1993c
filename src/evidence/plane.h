#pragma once

#include <array>
#include <vector>

#include "plate/image.h"

namespace rotofold {

// One channel over a window of an image. Pixels keep the whole image's coordinates, so planes over
// different windows line up, and pixel (i, j) has its centre at (i + 0.5, j + 0.5).
struct Plane {
  PixelRect rect;
  std::vector<float> values;

  Plane() = default;
  explicit Plane(PixelRect window, float fill = 0)
      : rect(window), values(static_cast<size_t>(window.width) * window.height, fill) {}

  int Index(int x, int y) const { return (y - rect.y) * rect.width + x - rect.x; }
  float& operator()(int x, int y) { return values[Index(x, y)]; }
  const float& operator()(int x, int y) const { return values[Index(x, y)]; }
  float& operator[](size_t index) { return values[index]; }
  const float& operator[](size_t index) const { return values[index]; }
  size_t size() const { return values.size(); }
};

// Luma and two chroma channels, in steps of an 8-bit file.
using ColorPlanes = std::array<Plane, 3>;

// For each pixel, the offset to its place in another frame.
using OffsetPlanes = std::array<Plane, 2>;
inline OffsetPlanes NoOffsets(PixelRect window) { return {Plane(window), Plane(window)}; }

// The smallest rectangle within `margin` of `box` whose corners are multiples of `alignment`.
PixelRect AlignedWindow(const Box& box, double margin, int alignment);

// The plane over another window, with `fill` where it has no pixels.
Plane Reframed(const Plane& plane, PixelRect window, float fill = 0);

// Means of 2x2 blocks. The window's corners must be even.
Plane Halved(const Plane& plane);

// Twice the size, by bilinear interpolation.
Plane Doubled(const Plane& plane);

// Means over squares that reach `radius` pixels each way.
Plane BoxBlurred(const Plane& plane, int radius);

// Turns sums of weighted offsets into offsets, spreading them smoothly to where there is no weight.
void NormalizeAndFill(OffsetPlanes& sums, const Plane& weight);

}  // namespace rotofold
