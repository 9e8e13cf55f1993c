#include "evidence/cut.h"

#include "compute/buffer.h"
#include "evidence/runs.h"
#include "kernels/cut.h"

namespace rotofold {
namespace {

// In log odds for each pixel of boundary: through flat colour, and along a strong edge.
constexpr float kFlatCost = 4;
constexpr float kEdgeCost = 0.8;
constexpr float kEdgeContrast = 7.6;  // The colour difference at which the cost is half way.
constexpr float kSoftness = 2.1;
constexpr float kSettled = 2;  // Pixels among log odds this strong are left as they are.
constexpr int kCutIterations = 30;

Plane CutCosts(const ColorPlanes& color, std::span<const int> runs, int step) {
  Plane costs(color[0].rect, kFlatCost);
  ForEachIndex(runs, [&](int i) {
    const Row contrast =
        SquaredDifference(color, i, color, i + step) / (kEdgeContrast * kEdgeContrast);
    Store(kEdgeCost + (kFlatCost - kEdgeCost) / (1 + contrast), costs[i]);
  });
  return costs;
}

}  // namespace

Plane CutRegion(Device& device, const Plane& log_odds, const ColorPlanes& color) {
  const PixelRect window = log_odds.rect;
  const Plane nearby = BoxBlurred(log_odds, 3);
  const std::vector<int> runs = RunsWhere(window, 1, [&](int i) {
    return (Abs(Load(nearby[i])) < kSettled) | (Load(nearby[i]) * Load(log_odds[i]) < 0);
  });
  const Plane cost_x = CutCosts(color, runs, 1);
  const Plane cost_y = CutCosts(color, runs, window.width);
  Plane start(window);
  ForEachIndex(window, [&](int i) { Store(Ramp(Load(log_odds[i]) / kSoftness), start[i]); });
  const Plane zeros(window);

  Plane result(window);
  RunOnDevice(device, [&](Device& on) {
    const DeviceInput<int> run_starts(on, runs);
    const DeviceInput<float> odds(on, log_odds.values);
    const DeviceInput<float> across(on, cost_x.values);
    const DeviceInput<float> down(on, cost_y.values);
    const Buffer<float> coverage(on, start.values);
    const Buffer<float> extrapolated(on, start.values);
    const Buffer<float> flux_x(on, zeros.values);
    const Buffer<float> flux_y(on, zeros.values);
    const float dual_step = kFlatCost / 3;
    const CutState state{run_starts.data(),   window.width,  odds.data(),
                         across.data(),       down.data(),   kSoftness,
                         1 / (8 * dual_step), dual_step,     coverage.data(),
                         extrapolated.data(), flux_x.data(), flux_y.data()};
    const Grid grid{kRunLength, static_cast<int>(runs.size())};
    for (int iteration = 0; iteration < kCutIterations; ++iteration) {
      on.Launch(CutFluxKernel{state}, grid);
      on.Launch(CutCoverageKernel{state}, grid);
    }
    coverage.Download(result.values);
  });
  return result;
}

}  // namespace rotofold
