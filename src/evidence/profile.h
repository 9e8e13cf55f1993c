#pragma once

#include <array>

#include "evidence/luma_chroma.h"
#include "evidence/polyline.h"
#include "evidence/row.h"

namespace rotofold {

// The colours at `kCount` even steps along a line through `center`, which lies midway.
template <int kCount>
std::array<LumaChroma, kCount> SampleProfile(const ColorPlanes& picture, Vec2 center, Vec2 step) {
  static_assert(kCount % kRowLength == 0);
  std::array<LumaChroma, kCount> profile;
  Vectorized([&] {
    for (int first = 0; first < kCount; first += kRowLength) {
      const Row along = Row{0, 1, 2, 3, 4, 5, 6, 7} + (first - (kCount - 1) / 2.0F);
      const RowSampler at(picture[0].rect,
                          static_cast<float>(center.x) + static_cast<float>(step.x) * along,
                          static_cast<float>(center.y) + static_cast<float>(step.y) * along);
      const std::array rows = {at(picture[0]), at(picture[1]), at(picture[2])};
      for (int k = 0; k < kRowLength; ++k)
        profile[first + k] = {rows[0][k], rows[1][k], rows[2][k]};
    }
  });
  return profile;
}

}  // namespace rotofold
