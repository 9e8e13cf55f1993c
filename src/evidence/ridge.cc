#include "evidence/ridge.h"

#include <algorithm>
#include <numeric>

#include "evidence/offset_search.h"
#include "evidence/profile.h"

namespace rotofold {
namespace {

constexpr int kCount = 2 * Ridge::kReach;  // Samples across the stroke, a pixel apart.
constexpr int kWidest = 7;
constexpr int kFirst = kWidest + 1;
static_assert(kCount == 2 * (kFirst + kOffsetReach + 1));
constexpr float kFaint = 20;        // A colour difference.
constexpr float kStrayCost = 0.01;  // For each pixel of offset, where a perfect ridge gains 1.
constexpr float kKinkCost = 0.06;
constexpr float kRidgeSmoothing = 1.5;
constexpr double kOffKey = 1.5;  // A ridge this far from the key is as likely something else.
// An end is known by this many pixels either side of it, and sought this far, at a cost for each.
constexpr int kEndRadius = 8;
constexpr int kEndReach = 12;
constexpr float kOverhangCost = 0.002;

using Profile = std::array<LumaChroma, kCount>;

// Samples lie half a pixel either side of the line, so the middle is between `i` and the next.
std::array<LumaChroma, 3> MiddleAndFlanks(const Profile& profile, int i, int half_width) {
  return {0.5F * (profile[i] + profile[i + 1]), profile[i - half_width - 1],
          profile[i + half_width + 2]};
}

LumaChroma Contrast(const Profile& profile, int i, int half_width) {
  const auto [middle, left, right] = MiddleAndFlanks(profile, i, half_width);
  return middle - 0.5F * (left + right);
}

int EndPlace(const Polyline& line, int end) { return end * (line.size() - 1); }

Vec2 Outward(const Polyline& line, int end) {
  const int place = EndPlace(line, end);
  return Normalized(line[place] - line[end == 0 ? place + 2 : place - 2]);
}

// Points in the proportions of `spacing` along `line`, less a length at its start and at its end.
Polyline Stretch(const Polyline& line, double start, double end, std::span<const double> spacing) {
  const std::vector<double> along = LengthsAlong(line);
  std::vector<double> indices(spacing.size());
  for (size_t i = 0; i < indices.size(); ++i)
    indices[i] =
        IndexAtLength(along, std::lerp(start, along.back() - end, spacing[i] / spacing.back()));
  return PointsAt(line, indices);
}

}  // namespace

Ridge::Ridge(const ColorPlanes& picture, const Polyline& key)
    : presence_(key.size(), 1), lengths_(LengthsAlong(key)) {
  std::vector<Profile> profiles(key.size());
  for (int i = 0; i < key.size(); ++i)
    profiles[i] = SampleProfile<kCount>(picture, key.points[i], key.Normal(i));
  constexpr int kMiddle = kCount / 2 - 1;
  float best = 0;
  for (int half_width = 1; half_width <= kWidest; ++half_width) {
    // A wider one must be clearly better.
    constexpr float kMargin = 1.15;
    LumaChroma sum;
    for (const Profile& profile : profiles) sum = sum + Contrast(profile, kMiddle, half_width);
    if (Dot(sum, sum) <= kMargin * best) continue;
    best = Dot(sum, sum);
    half_width_ = half_width;
  }
  for (int i = 0; i < key.size(); ++i) {
    constexpr int kNeighbours = 4;
    LumaChroma sum;
    for (int k = i - kNeighbours; k <= i + kNeighbours; ++k)
      sum = sum + Contrast(profiles[key.Wrap(k)], kMiddle, half_width_);
    contrast_.push_back(1.0F / (2 * kNeighbours + 1) * sum);
  }
  const Polyline found = SnapAcross(picture, key);
  for (int i = 0; i < key.size(); ++i)
    presence_[i] = 1 / (1 + std::pow(Length(found[i] - key[i]) / kOffKey, 4));
  ends_ = {ProfileAtEnd(picture, key, 0), ProfileAtEnd(picture, key, 1)};
}

// About 1 on the ridge. It must stand out on both sides, or any edge would do.
float Ridge::Likeness(int place, LumaChroma middle, LumaChroma left, LumaChroma right) const {
  const LumaChroma contrast = contrast_[place];
  return std::min(Dot(middle - left, contrast), Dot(middle - right, contrast)) /
         (Dot(contrast, contrast) + kFaint * kFaint);
}

Polyline Ridge::SnapAcross(const ColorPlanes& picture, const Polyline& line) const {
  std::vector<OffsetCosts> costs(line.size());
  for (int i = 0; i < line.size(); ++i) {
    const Profile profile = SampleProfile<kCount>(picture, line.points[i], line.Normal(i));
    for (int k = 0; k <= 2 * kOffsetReach; ++k) {
      const auto [middle, left, right] = MiddleAndFlanks(profile, kFirst + k, half_width_);
      const float likeness = static_cast<float>(presence_[i]) * Likeness(i, middle, left, right);
      costs[i][k] = kStrayCost * std::abs(k - kOffsetReach) - std::tanh(likeness);
    }
  }
  const std::vector<double> offsets =
      SmoothedAlong(CheapestOffsets(costs, kKinkCost), line.closed, kRidgeSmoothing);
  Polyline snapped = line;
  for (int i = 0; i < line.size(); ++i) snapped.points[i] += offsets[i] * line.Normal(i);
  return snapped;
}

Ridge::EndProfile Ridge::ProfileAtEnd(const ColorPlanes& picture, const Polyline& line,
                                      int end) const {
  const int place = EndPlace(line, end);
  const Vec2 out = Outward(line, end);
  const Vec2 aside = (half_width_ + 1.5) * Vec2{out.y, -out.x};
  const Profile middle = SampleProfile<kCount>(picture, line[place], out);
  const Profile left = SampleProfile<kCount>(picture, line[place] + aside, out);
  const Profile right = SampleProfile<kCount>(picture, line[place] - aside, out);
  EndProfile profile;
  for (int k = 0; k < kCount; ++k)
    profile[k] = std::clamp(Likeness(place, middle[k], left[k], right[k]), 0.0F, 1.0F);
  return profile;
}

// How far beyond the line's end the ridge looks most as it did at the key's end.
int Ridge::Overhang(const ColorPlanes& picture, const Polyline& line, int end, int reach) const {
  constexpr int kStart = kReach - kEndRadius;
  constexpr int kLength = 2 * kEndRadius;
  const EndProfile now = ProfileAtEnd(picture, line, end);
  const std::span key = std::span(ends_[end]).subspan(kStart, kLength);
  const float mean = std::reduce(key.begin(), key.end()) / kLength;
  std::pair<float, int> best = {-std::numeric_limits<float>::infinity(), 0};
  for (int shift = -reach; shift <= reach; ++shift) {
    float score = -kOverhangCost * std::abs(shift);
    for (int k = 0; k < kLength; ++k) score += (key[k] - mean) * now[kStart + shift + k] / kLength;
    best = std::max(best, {score, shift});
  }
  return best.second;
}

Polyline Ridge::Snap(const ColorPlanes& picture, const Polyline& line) const {
  const Polyline snapped = SnapAcross(picture, line);
  const std::vector<double> lengths = LengthsAlong(snapped);
  // The ends of a short stroke must not pass each other.
  const int reach = static_cast<int>(std::min<double>(kEndReach, lengths.back() / 4));
  Polyline longer = snapped;
  longer.points.insert(longer.points.begin(), snapped.points.front() + reach * Outward(snapped, 0));
  longer.points.push_back(snapped.points.back() + reach * Outward(snapped, 1));
  return Stretch(longer, reach - Overhang(picture, snapped, 0, reach),
                 reach - Overhang(picture, snapped, 1, reach), lengths);
}

Polyline Ridge::Respaced(const Polyline& line) const { return Stretch(line, 0, 0, lengths_); }

}  // namespace rotofold
