#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "plate/plate.h"

namespace rotofold {

// Pixels on their way to the screen. Copies share them.
struct Picture {
  enum class Format { kRgbaBytes, kRgbFloats, kGreyFloats };

  Size size;
  Format format = Format::kRgbaBytes;
  std::shared_ptr<const void> pixels;

  explicit operator bool() const { return pixels != nullptr; }
};

// Of a grey or an RGB image, with nothing lost.
Picture FloatPicture(Image image);
// Of an RGB image, in a third of the memory.
Picture BytePicture(const Image& image);
// A byte picture, reduced by a whole factor until it is at most `width` wide.
Picture Reduced(const Picture& picture, int width);
// A byte picture as footage of one frame. Null if the picture is empty.
std::shared_ptr<const Plate> AsPlate(const Picture& picture, int frame);

}  // namespace rotofold
