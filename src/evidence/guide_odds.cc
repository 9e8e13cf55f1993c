#include "evidence/guide_odds.h"

#include "base/error.h"
#include "evidence/working_footage.h"

namespace rotofold {
namespace {

constexpr float kGuideWeight = 6;

}  // namespace

Plane ReadGuide(const Plate& guide, int frame, PixelRect window, int factor) {
  try {
    return std::move(ReadShrunk(guide, frame, window, factor, Encoding::kMatte).front());
  } catch (const Error&) {
    // Segmenters drop frames.
    return Plane(window);
  }
}

void AddGuideOdds(const Plate& guide, int frame, int factor, const Plane& predicted_distance,
                  const Plane& visible, Plane& log_odds) {
  const Plane matte = ReadGuide(guide, frame, log_odds.rect, factor);
  std::array<double, 2> sums = {};
  std::array<double, 2> counts = {1e-9, 1e-9};
  for (size_t i = 0; i < matte.size(); ++i) {
    const int inside = predicted_distance[i] > 0 ? 1 : 0;
    sums[inside] += visible[i] * matte[i];
    counts[inside] += visible[i];
  }
  const double contrast = sums[1] / counts[1] - sums[0] / counts[0];
  const auto weight = static_cast<float>(kGuideWeight * std::clamp(4 * contrast - 1, 0.0, 1.0));
  for (size_t i = 0; i < matte.size(); ++i) log_odds[i] += weight * visible[i] * (2 * matte[i] - 1);
}

}  // namespace rotofold
