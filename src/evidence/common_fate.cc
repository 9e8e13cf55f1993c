#include "evidence/common_fate.h"

#include <algorithm>

#include "evidence/runs.h"

namespace rotofold {
namespace {

// Which motion explains the picture, by squared colour differences.
constexpr float kFitWeight = 3.5;
constexpr float kNoise = 40;
constexpr float kErrorCap = 2000;
// Flat colour fits either, so the tracker's own verdict counts too. A planted foot also stays with
// the background, so this comes in only as the key, which vouches for it, falls behind.
constexpr float kStuckWeight = 2;
constexpr float kStuckFromFrame = 4;
constexpr float kStuckFullyAtFrame = 12;

struct RowOffset {
  Row x;
  Row y;
};

RowOffset LoadOffset(const OffsetPlanes& offsets, int index) {
  return {Load(offsets[0][index]), Load(offsets[1][index])};
}

Row SquaredDistance(RowOffset a, RowOffset b) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

// From 0 to 1: whether a part stays with the background while the body moves against it.
Row Stuck(RowOffset part, RowOffset body, RowOffset background) {
  constexpr float kTolerance = 0.1;
  const Row parting = SquaredDistance(body, background);
  return parting / (parting + 1) /
         (1 + SquaredDistance(part, background) / (kTolerance * (parting + 1)));
}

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
                       const BackwardMotions& motions, int frames_from_key, Plane& log_odds) {
  const PixelRect window = color[0].rect;
  const float stuck_weight = kStuckWeight * std::clamp((frames_from_key - kStuckFromFrame) /
                                                           (kStuckFullyAtFrame - kStuckFromFrame),
                                                       0.0F, 1.0F);
  std::array<float, 9> affine;
  std::ranges::copy(motions.body.m, affine.begin());
  Plane with_body(window);
  Plane with_background(window);
  ForEachIndex(runs, [&](int i) {
    const int line = window.y + i / window.width;
    const Row x = kPixelCenters + static_cast<float>(window.x + i % window.width);
    const Row y = Filled(line + 0.5F);
    const RowOffset body = {affine[0] * x + affine[1] * y + affine[2] - x,
                            affine[3] * x + affine[4] * y + affine[5] - y};
    const RowOffset background = LoadOffset(motions.background, i);
    Store(Mismatch(color, i, last, x + body.x, y + body.y), with_body[i]);
    Store(Mismatch(color, i, last, x + background.x, y + background.y), with_background[i]);
    Store(Load(log_odds[i]) - stuck_weight * Stuck(LoadOffset(motions.object, i), body, background),
          log_odds[i]);
  });
  with_body = BoxBlurred(with_body, 1);
  with_background = BoxBlurred(with_background, 1);
  ForEachIndex(runs, [&](int i) {
    const auto fit = [&](const Plane& error) { return kNoise / (kNoise + Load(error[i])); };
    Store(Load(log_odds[i]) + kFitWeight * (fit(with_body) - fit(with_background)), log_odds[i]);
  });
}

}  // namespace rotofold
