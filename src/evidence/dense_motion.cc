#include "evidence/dense_motion.h"

#include "evidence/row.h"

namespace rotofold {
namespace {

constexpr float kSplatNoise = 60;  // A squared colour difference.

}  // namespace

OffsetPlanes DenseOffsets(const PatchFlow& flow, PixelRect window) {
  constexpr int kStep = 4;
  const Plane coarse(
      {window.x / kStep, window.y / kStep, window.width / kStep, window.height / kStep});
  OffsetPlanes offsets = {coarse, coarse};
  for (int y = coarse.rect.y; y < coarse.rect.bottom(); ++y) {
    for (int x = coarse.rect.x; x < coarse.rect.right(); ++x) {
      const Vec2 offset = flow.At(kStep * Vec2{x + 0.5, y + 0.5});
      offsets[0](x, y) = offset.x;
      offsets[1](x, y) = offset.y;
    }
  }
  return {Doubled(Doubled(offsets[0])), Doubled(Doubled(offsets[1]))};
}

Arrival Arrive(const PatchFlow& flow, const ColorPlanes& source, const Plane& weight,
               const ColorPlanes& target) {
  const PixelRect window = target[0].rect;
  Arrival arrival{NoOffsets(window), Plane(window)};
  Plane total(window);
  bool landed = false;
  const auto add = [](Row amount, float& sum) { Store(Load(sum) + amount, sum); };
  const auto splat = [&](const PatchFlow::Cell& cell, int x, int y) {
    const PixelRect to = {x + static_cast<int>(std::floor(cell.offset.x + 0.5)),
                          y + static_cast<int>(std::floor(cell.offset.y + 0.5)), kPatchSize,
                          kPatchSize};
    if (Intersection(to, window) != to) return;
    landed = true;
    for (int row = 0; row < kPatchSize; ++row) {
      const int from = weight.Index(x, y + row);
      const int at = total.Index(to.x, to.y + row);
      const Row error =
          kSplatNoise + cell.cost * cell.cost + SquaredDifference(source, from, target, at);
      const Row inside = Load(weight[from]);
      const Row share = (inside + 0.02F) / (error * error);
      add(share * static_cast<float>(-cell.offset.x), arrival.offsets[0][at]);
      add(share * static_cast<float>(-cell.offset.y), arrival.offsets[1][at]);
      add(share, total[at]);
      add(0.25F * inside, arrival.cover[at]);
    }
  };
  Vectorized([&] {
    const PixelRect grid = flow.grid();
    for (int j = grid.y; j < grid.bottom(); ++j) {
      for (int i = grid.x; i < grid.right(); ++i) {
        if (flow(i, j).mass > 0)
          splat(flow(i, j), PatchFlow::kSpacing * (i - 1), PatchFlow::kSpacing * (j - 1));
      }
    }
  });
  if (landed) {
    NormalizeAndFill(arrival.offsets, total);
  } else {
    // With nothing to match, the flow is the motion that was expected.
    const Vec2 expected = flow.At({});
    arrival.offsets = {Plane(window, -expected.x), Plane(window, -expected.y)};
  }
  return arrival;
}

}  // namespace rotofold
