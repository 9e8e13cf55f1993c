#pragma once

#include <vector>

#include "evidence/plane.h"

namespace rotofold {

// The colours inside and around a shape on its keys, wherever they occur. It knows a limb that has
// only just come into view.
class Palette {
 public:
  Palette();

  // `distance` is positive inside the shape, and the pixels outside `bounds` do not count.
  void Learn(const ColorPlanes& color, const Plane& distance, PixelRect bounds);
  // Call once, after learning.
  void Finish();

  struct Densities {
    float inside = 0;
    float outside = 0;
  };
  // On the scale of a likeness: 1 if every pixel had this very colour.
  Densities Lookup(float luma, float blue, float red) const { return bins_[Bin(luma, blue, red)]; }

 private:
  static constexpr int kBins = 32;

  static int Bin(float luma, float blue, float red) {
    const auto bin = [](float level) {
      return static_cast<int>(std::clamp(level / 8, 0.0F, kBins - 1.0F));
    };
    return (bin(luma) * kBins + bin(blue + 128)) * kBins + bin(red + 128);
  }

  std::vector<Densities> bins_;
  Densities totals_;
};

}  // namespace rotofold
