#include "evidence/likeness.h"

#include <numeric>

#include "compute/buffer.h"
#include "kernels/likeness.h"

namespace rotofold {

SearchPattern::SearchPattern(int stride, float falloff) {
  constexpr int kCount = 24;
  constexpr double kGoldenAngle = 2.399963;
  const auto packed_radius = [](int i) { return 0.8 * std::sqrt(i); };
  for (int i = 0; i < kCount; ++i) {
    const double radius = packed_radius(i) +
                          (kReferenceReach - packed_radius(kCount)) * std::pow(1.0 * i / kCount, 3);
    offsets.push_back(std::lround(radius * std::sin(kGoldenAngle * i)) * stride +
                      std::lround(radius * std::cos(kGoldenAngle * i)));
    weights.push_back(std::pow(1 + radius, -falloff));
  }
  const float total = std::reduce(weights.begin(), weights.end());
  for (float& weight : weights) weight /= total;
}

Likeness MeasureLikeness(Device& device, const ColorPlanes& color, std::span<const int> runs,
                         const Reference& reference, const SearchPattern& pattern) {
  Likeness result{Plane(color[0].rect), Plane(color[0].rect)};
  RunOnDevice(device, [&](Device& on) {
    const auto input = [&](const Plane& plane) { return DeviceInput<float>(on, plane.values); };
    const std::array in = {input(color[0]),           input(color[1]),
                           input(color[2]),           input(reference.color[0]),
                           input(reference.color[1]), input(reference.color[2]),
                           input(reference.weight)};
    const DeviceInput<int> run_starts(on, runs);
    const DeviceInput<int> offsets(on, pattern.offsets);
    const DeviceInput<float> weights(on, pattern.weights);
    const DeviceOutput<float> sum(on, result.sum.values);
    const DeviceOutput<float> support(on, result.support.values);
    on.Launch(LikenessKernel{run_starts.data(),
                             {in[0].data(), in[1].data(), in[2].data()},
                             {in[3].data(), in[4].data(), in[5].data()},
                             in[6].data(),
                             offsets.data(),
                             weights.data(),
                             static_cast<int>(pattern.offsets.size()),
                             1 / (kColorSpread * kColorSpread),
                             sum.data(),
                             support.data()},
              Grid{kRunLength, static_cast<int>(runs.size())});
    sum.Fetch();
    support.Fetch();
  });
  return result;
}

}  // namespace rotofold
