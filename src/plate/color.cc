#include "plate/color.h"

#include <bit>
#include <cstdint>
#include <cstdlib>

#include "base/module.h"

namespace rotofold {
namespace {

// The largest half float: what an infinite pixel was before it overflowed.
constexpr float kBrightest = 65504;

void MakeFinite(Image& image) {
  for (float& value : image.values) {
    value = std::isnan(value) ? 0 : std::clamp(value, -kBrightest, kBrightest);
  }
}

// The sRGB curve, continued above 1 and mirrored below 0. It is read from a table indexed by a
// float's leading bits, which is within 2e-6 of the formula and several times as quick.
void EncodeSrgb(Image& image) {
  constexpr int kDroppedBits = 16;
  constexpr std::uint32_t kStep = 1U << kDroppedBits;
  static const std::vector<float> table = [] {
    std::vector<float> curve(std::bit_cast<std::uint32_t>(kBrightest) / kStep + 2);
    for (std::uint32_t i = 0; i < curve.size(); ++i) {
      const float linear = std::bit_cast<float>(i * kStep);
      curve[i] =
          linear <= 0.0031308f ? 12.92f * linear : 1.055f * std::pow(linear, 1 / 2.4f) - 0.055f;
    }
    return curve;
  }();
  for (float& value : image.values) {
    const auto bits = std::bit_cast<std::uint32_t>(std::abs(value));
    const float* entry = &table[bits / kStep];
    const float fraction = static_cast<float>(bits % kStep) / kStep;
    value = std::copysign(entry[0] + fraction * (entry[1] - entry[0]), value);
  }
}

}  // namespace

ColorConverter::ColorConverter(const std::string& name, const std::filesystem::path& file,
                               Transfer transfer) {
  const char* config = std::getenv("OCIO");
  if (name.empty() && transfer != Transfer::kLog && (!config || !*config)) {
    pipeline_.display_referred = transfer == Transfer::kDisplay;
    return;
  }
  LoadModuleFunction<decltype(RotofoldFindColorPipeline)>("ocio", "RotofoldFindColorPipeline")(
      name, file, transfer, pipeline_);
  can_overflow_ = transfer == Transfer::kLinear;
}

void ColorConverter::Convert(Image& image, Encoding encoding) const {
  const bool to_monitor = encoding == Encoding::kMonitor && pipeline_.to_monitor;
  if (pipeline_.display_referred && !to_monitor && !can_overflow_) return;
  MakeFinite(image);
  if (const auto& step = to_monitor ? pipeline_.to_monitor : pipeline_.to_linear) {
    step(image);
    MakeFinite(image);
  }
  if (!to_monitor && !pipeline_.display_referred) EncodeSrgb(image);
}

}  // namespace rotofold
