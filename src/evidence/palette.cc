#include "evidence/palette.h"

namespace rotofold {

Palette::Palette() : bins_(kBins * kBins * kBins) {}

void Palette::Learn(const ColorPlanes& color, const Plane& distance, PixelRect bounds) {
  const PixelRect r = Intersection(distance.rect, bounds);
  for (int y = r.y; y < r.bottom(); ++y) {
    for (int x = r.x; x < r.right(); ++x) {
      const float depth = distance(x, y);
      if (std::abs(depth) < 1) continue;
      // What lies near the outline says most about where it is.
      const float weight = 1 / (8 + std::abs(depth));
      const auto side = depth > 0 ? &Densities::inside : &Densities::outside;
      bins_[Bin(color[0](x, y), color[1](x, y), color[2](x, y))].*side += weight;
      totals_.*side += weight;
    }
  }
}

void Palette::Finish() {
  constexpr float kNeighbour = 0.35F;
  const int count = static_cast<int>(bins_.size());
  for (const auto side : {&Densities::inside, &Densities::outside}) {
    for (Densities& bin : bins_) bin.*side /= totals_.*side + 1e-6F;
    for (const int step : {1, kBins, kBins * kBins}) {
      const std::vector<Densities> sharp = bins_;
      for (int i = 0; i + step < count; ++i) {
        if (i / step % kBins == kBins - 1) continue;
        bins_[i].*side += kNeighbour * (sharp[i + step].*side);
        bins_[i + step].*side += kNeighbour * (sharp[i].*side);
      }
    }
  }
}

}  // namespace rotofold
