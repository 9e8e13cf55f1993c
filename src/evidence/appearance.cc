#include "evidence/appearance.h"

#include <numbers>
#include <numeric>

#include "compute/buffer.h"
#include "evidence/runs.h"

namespace rotofold {
namespace {

constexpr float kColorSpread = 16;
constexpr float kObjectFalloff = 0.5;
constexpr float kBackgroundFalloff = 0.8;
constexpr float kRecentShare = 0.4;
constexpr float kPaletteShare = 0.15;
constexpr float kStranger = 0.002;
constexpr float kColorWeight = 1;
constexpr float kMotionWeight = 0.7;
constexpr float kMotionNoise = 40;
constexpr float kUnknownError = 150;
constexpr float kErrorCap = 2000;
constexpr float kOddsCap = 4;
constexpr float kStrangerBias = 1;
constexpr float kErrorRadius = 1;

// Within 0.01 of the logarithm of a positive number, and unlike std::log it vectorises.
Row RoughLog(Row x) {
  const auto bits = reinterpret_cast<IntRow>(x);
  const Row mantissa = reinterpret_cast<Row>((bits & 0x7fffff) | 0x3f800000) - 1;
  const Row exponent = __builtin_convertvector((bits >> 23) - 127, Row);
  return std::numbers::ln2_v<float> * (exponent + mantissa * (1.345F - 0.345F * mantissa));
}

// A spiral that is dense near the pixel and sparse far from it.
struct Pattern {
  Pattern(int stride, float falloff) {
    constexpr int kCount = 48;
    constexpr double kGoldenAngle = 2.399963;
    for (int i = 0; i < kCount; ++i) {
      const double radius =
          i == 0 ? 0 : 0.8 * std::sqrt(i) + (kReferenceReach - 6) * std::pow(1.0 * i / kCount, 3);
      offsets.push_back(std::lround(radius * std::sin(kGoldenAngle * i)) * stride +
                        std::lround(radius * std::cos(kGoldenAngle * i)));
      weights.push_back(std::pow(1 + radius, -falloff));
    }
    const float total = std::reduce(weights.begin(), weights.end());
    for (float& weight : weights) weight /= total;
  }

  std::vector<int> offsets;
  std::vector<float> weights;
};

struct Likeness {
  Plane sum;
  Plane support;
};

Likeness MeasureLikeness(Device& device, const ColorPlanes& color, std::span<const int> runs,
                         const Reference& reference, const Pattern& pattern) {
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

// The squared colour difference round each pixel. Where the reference has no weight, it says
// nothing either way.
Plane PatchError(const ColorPlanes& color, const Reference& reference, float trust_everywhere) {
  Plane error(color[0].rect);
  ForEachIndex(error.rect, [&](int i) {
    const Row squared = Min(SquaredDifference(color, i, reference.color, i), Filled(kErrorCap));
    const Row trust = Max(Load(reference.weight[i]), Filled(trust_everywhere));
    Store(kUnknownError + trust * (squared - kUnknownError), error[i]);
  });
  return BoxBlurred(error, kErrorRadius);
}

}  // namespace

Plane AppearanceOdds(Device& device, const ColorPlanes& color, std::span<const int> runs,
                     const LayerReferences& object, const LayerReferences& background,
                     const Palette& palette) {
  const PixelRect window = color[0].rect;
  const auto measure = [&](const LayerReferences& layer, float falloff) {
    const Pattern pattern(window.width, falloff);
    return std::array{MeasureLikeness(device, color, runs, layer.recent, pattern),
                      MeasureLikeness(device, color, runs, layer.key, pattern)};
  };
  const std::array inside = measure(object, kObjectFalloff);
  const std::array outside = measure(background, kBackgroundFalloff);
  const Plane object_error = PatchError(color, object.recent, 1);
  const Plane background_error = PatchError(color, background.recent, 0);
  const Plane key_background_error = PatchError(color, background.key, 0);

  Plane odds(window);
  ForEachIndex(runs, [&](int i) {
    Row palette_inside;
    Row palette_outside;
    for (int k = 0; k < kRowLength; ++k) {
      const auto densities = palette.Lookup(color[0][i + k], color[1][i + k], color[2][i + k]);
      palette_inside[k] = densities.inside;
      palette_outside[k] = densities.outside;
    }
    const auto density = [&](const std::array<Likeness, 2>& layer, Row from_palette) {
      const auto mix = [&](Plane Likeness::* part) {
        return kRecentShare * Load((layer[0].*part)[i]) +
               (1 - kRecentShare) * Load((layer[1].*part)[i]);
      };
      return (mix(&Likeness::sum) + kPaletteShare * from_palette) /
             (mix(&Likeness::support) + kPaletteShare);
    };
    const Row by_color = (density(inside, palette_inside) + kStranger * kStrangerBias) /
                         (density(outside, palette_outside) + kStranger);
    const Row unseen_on_key = (1 - Load(background.key.weight[i])) * kErrorCap;
    const Row as_background = Min(Load(background_error[i]),
                                  Load(key_background_error[i]) + kMotionNoise + unseen_on_key);
    const Row by_motion = (as_background + kMotionNoise) / (Load(object_error[i]) + kMotionNoise);
    Store(Clamp(kColorWeight * RoughLog(by_color) + kMotionWeight * RoughLog(by_motion), -kOddsCap,
                kOddsCap),
          odds[i]);
  });
  return odds;
}

}  // namespace rotofold
