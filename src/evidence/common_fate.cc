#include "evidence/common_fate.h"

#include "evidence/runs.h"

namespace rotofold {
namespace {

constexpr float kWeight = 3.5;
// Squared colour differences.
constexpr float kNoise = 40;
constexpr float kErrorCap = 2000;

Row Mismatch(const ColorPlanes& color, int index, const ColorPlanes& last, Row x, Row y) {
  const RowSampler on_last(last[0].rect, x, y);
  Row squared = {};
  for (int c = 0; c < 3; ++c) {
    const Row difference = on_last(last[c]) - Load(color[c][index]);
    squared += difference * difference;
  }
  return Min(squared, Filled(kErrorCap));
}

}  // namespace

void AddCommonFateOdds(const ColorPlanes& color, std::span<const int> runs, const ColorPlanes& last,
                       const Homography& body, const OffsetPlanes& background, Plane& log_odds) {
  const PixelRect window = color[0].rect;
  const Vec2 origin = body({0, 0});
  const Vec2 across = body({1, 0}) - origin;
  const Vec2 down = body({0, 1}) - origin;
  Plane with_body(window);
  Plane with_background(window);
  ForEachIndex(runs, [&](int i) {
    const int line = window.y + i / window.width;
    const Row x = kPixelCenters + static_cast<float>(window.x + i % window.width);
    const Row y = Filled(static_cast<float>(line) + 0.5F);
    const auto by_body = [&](double Vec2::* axis) {
      return static_cast<float>(origin.*axis) + static_cast<float>(across.*axis) * x +
             static_cast<float>(down.*axis) * y;
    };
    Store(Mismatch(color, i, last, by_body(&Vec2::x), by_body(&Vec2::y)), with_body[i]);
    Store(Mismatch(color, i, last, x + Load(background[0][i]), y + Load(background[1][i])),
          with_background[i]);
  });
  with_body = BoxBlurred(with_body, 1);
  with_background = BoxBlurred(with_background, 1);
  ForEachIndex(runs, [&](int i) {
    const auto fit = [&](const Plane& error) { return kNoise / (kNoise + Load(error[i])); };
    Store(Load(log_odds[i]) + kWeight * (fit(with_body) - fit(with_background)), log_odds[i]);
  });
}

}  // namespace rotofold
