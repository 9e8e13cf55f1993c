#include "evidence/appearance.h"

#include <numbers>

#include "evidence/runs.h"

namespace rotofold {
namespace {

// The colour cue. The background is tracked better than the object, so it is searched less widely.
constexpr float kColorWeight = 1.5;
constexpr float kObjectFalloff = 0.5;
constexpr float kBackgroundFalloff = 0.94;
// Beside the key, for light and surroundings that have changed since.
constexpr float kRecentShare = 0.5;
constexpr float kPaletteShare = 0.11;
// The density of a colour that no reference has.
constexpr float kNewToObject = 0.0024;
constexpr float kNewToBackground = 0.002;
// The motion cue, on squared colour differences.
constexpr float kMotionWeight = 0.46;
constexpr float kMotionNoise = 40;
constexpr float kUnknownError = 100;
constexpr float kErrorCap = 2000;
constexpr float kOddsCap = 4.9;

Row RoughLog(Row x) {
  const auto bits = reinterpret_cast<IntRow>(x);
  const Row mantissa = reinterpret_cast<Row>((bits & 0x7fffff) | 0x3f800000) - 1;
  const Row exponent = __builtin_convertvector((bits >> 23) - 127, Row);
  return std::numbers::ln2_v<float> * (exponent + mantissa * (1.345F - 0.345F * mantissa));
}

// The squared colour difference round each pixel. Where the reference has no weight, it says
// nothing either way.
Plane PatchError(const ColorPlanes& color, std::span<const int> runs, const Reference& reference,
                 float trust_everywhere) {
  Plane error(color[0].rect, kUnknownError);
  ForEachIndex(runs, [&](int i) {
    const Row squared = Min(SquaredDifference(color, i, reference.color, i), Filled(kErrorCap));
    const Row trust = Max(Load(reference.weight[i]), Filled(trust_everywhere));
    Store(kUnknownError + trust * (squared - kUnknownError), error[i]);
  });
  return BoxBlurred(error, 1);
}

Likeness LikenessToLayer(Device& device, const ColorPlanes& color, std::span<const int> runs,
                         const LayerReferences& layer, float falloff) {
  const int stride = color[0].rect.width;
  Likeness both = MeasureLikeness(device, color, runs, layer.key, SearchPattern(stride, falloff));
  // With no falloff, or each pixel would chiefly be compared with itself, and keep its last label.
  const Likeness recent =
      MeasureLikeness(device, color, runs, layer.recent, SearchPattern(stride, 0));
  ForEachIndex(runs, [&](int i) {
    for (const auto part : {&Likeness::sum, &Likeness::support}) {
      Store(Load((both.*part)[i]) + kRecentShare * Load((recent.*part)[i]), (both.*part)[i]);
    }
  });
  return both;
}

}  // namespace

Plane AppearanceOdds(Device& device, const ColorPlanes& color, std::span<const int> runs,
                     const LayerReferences& object, const LayerReferences& background,
                     const Palette& palette) {
  const Likeness inside = LikenessToLayer(device, color, runs, object, kObjectFalloff);
  const Likeness outside = LikenessToLayer(device, color, runs, background, kBackgroundFalloff);
  const Plane object_error = PatchError(color, runs, object.recent, 1);
  const Plane background_error = PatchError(color, runs, background.recent, 0);
  const Plane key_background_error = PatchError(color, runs, background.key, 0);

  Plane odds(color[0].rect);
  ForEachIndex(runs, [&](int i) {
    Row palette_inside;
    Row palette_outside;
    for (int k = 0; k < kRowLength; ++k) {
      const auto densities = palette.Lookup(color[0][i + k], color[1][i + k], color[2][i + k]);
      palette_inside[k] = densities.inside;
      palette_outside[k] = densities.outside;
    }
    const auto density = [&](const Likeness& layer, Row from_palette) {
      return (Load(layer.sum[i]) + kPaletteShare * from_palette) /
             (Load(layer.support[i]) + kPaletteShare);
    };
    const Row by_color = (density(inside, palette_inside) + kNewToObject) /
                         (density(outside, palette_outside) + kNewToBackground);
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
