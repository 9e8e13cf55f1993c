#include "evidence/ridge.h"

#include <algorithm>

namespace rotofold {
namespace {

constexpr int kCount = 48;  // Samples across the stroke, a pixel apart.
constexpr int kWidest = 7;
constexpr int kFirst = kWidest + 1;
constexpr int kOffsets = kCount - 2 * kFirst - 1;
constexpr float kFaint = 20;        // A colour difference.
constexpr float kStrayCost = 0.01;  // For each pixel of offset, where a perfect ridge gains 1.
constexpr float kKinkCost = 0.03;
constexpr float kRidgeSmoothing = 1.5;

using Profile = std::array<Color, kCount>;

// Samples lie half a pixel either side of the line, so the middle is between `i` and the next.
Color Contrast(const Profile& profile, int i, int half_width) {
  return 0.5F *
         (profile[i] + profile[i + 1] - profile[i - half_width - 1] - profile[i + half_width + 2]);
}

}  // namespace

Ridge::Ridge(const ColorPlanes& picture, const Polyline& key) {
  std::vector<Profile> profiles(key.size());
  for (int i = 0; i < key.size(); ++i)
    profiles[i] = SampleProfile<kCount>(picture, key.points[i], key.Normal(i));
  constexpr int kMiddle = kCount / 2 - 1;
  float best = 0;
  for (int half_width = 1; half_width <= kWidest; ++half_width) {
    // A wider one must be clearly better.
    constexpr float kMargin = 1.15;
    Color sum;
    for (const Profile& profile : profiles) sum = sum + Contrast(profile, kMiddle, half_width);
    if (Dot(sum, sum) <= kMargin * best) continue;
    best = Dot(sum, sum);
    half_width_ = half_width;
  }
  for (int i = 0; i < key.size(); ++i) {
    constexpr int kReach = 4;
    Color sum;
    for (int k = i - kReach; k <= i + kReach; ++k)
      sum = sum + Contrast(profiles[key.Wrap(k)], kMiddle, half_width_);
    contrast_.push_back(1.0F / (2 * kReach + 1) * sum);
  }
}

Polyline Ridge::Snap(const ColorPlanes& picture, Polyline line) const {
  constexpr int kMiddle = kOffsets / 2;
  std::vector<std::array<float, kOffsets>> costs(line.size());
  for (int i = 0; i < line.size(); ++i) {
    const Profile profile = SampleProfile<kCount>(picture, line.points[i], line.Normal(i));
    const float strength = Dot(contrast_[i], contrast_[i]) + kFaint * kFaint;
    for (int k = 0; k < kOffsets; ++k) {
      const float likeness =
          Dot(Contrast(profile, kFirst + k, half_width_), contrast_[i]) / strength;
      costs[i][k] = kStrayCost * std::abs(k - kMiddle) - std::tanh(likeness);
    }
  }
  // Dynamic programming along the stroke.
  const auto kink = [](int a, int b) { return kKinkCost * (a - b) * (a - b); };
  std::vector<std::array<float, kOffsets>> totals = costs;
  const auto best_before = [&](int i, int k) {
    std::pair<float, int> best = {std::numeric_limits<float>::infinity(), k};
    for (int j = std::max(k - 3, 0); j < std::min(k + 4, kOffsets); ++j)
      best = std::min(best, {totals[i - 1][j] + kink(j, k), j});
    return best;
  };
  for (int i = 1; i < line.size(); ++i) {
    for (int k = 0; k < kOffsets; ++k) totals[i][k] += best_before(i, k).first;
  }
  std::vector<double> offsets(line.size());
  int k = static_cast<int>(std::ranges::min_element(totals.back()) - totals.back().begin());
  for (int i = line.size() - 1; i >= 0; --i) {
    const auto cost = [&](int j) { return costs[i][std::clamp(j, 0, kOffsets - 1)]; };
    const double curvature = std::max(cost(k - 1) - 2 * cost(k) + cost(k + 1), 0.02F);
    offsets[i] = k - kMiddle + std::clamp((cost(k - 1) - cost(k + 1)) / (2 * curvature), -1.0, 1.0);
    if (i > 0) k = best_before(i, k).second;
  }
  offsets = SmoothedAlong(offsets, line.closed, kRidgeSmoothing);
  const Polyline before = line;
  for (int i = 0; i < line.size(); ++i) line.points[i] += offsets[i] * before.Normal(i);
  return line;
}

}  // namespace rotofold
