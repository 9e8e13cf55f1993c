#include "evidence/fine_edge.h"

#include <numeric>

#include "evidence/profile.h"
#include "spline/curve.h"

namespace rotofold {
namespace {

// How far either side of the line to look: in pixels, and as a share of the motion across it.
constexpr float kStillReach = 2.1;
constexpr float kBlurReach = 0.23;
constexpr float kColorNoise = 4;
constexpr float kLeastSigma = 0.1;
constexpr double kUnknown = 100;
// In places along the outline.
constexpr float kHabitSmoothing = 3.1;
constexpr float kPresenceSmoothing = 5;
// Steps in the palette's log odds across the line.
constexpr float kAbsent = 0.1;
constexpr float kPresent = 0.5;

struct Edge {
  double offset;
  double variance;
};

Edge MeasureEdge(const ColorPlanes& picture, Vec2 point, Vec2 normal, double reach) {
  constexpr int kCount = 16;
  constexpr int kEnd = 3;
  const double step = 2 * reach / (kCount - 1);
  const std::array profile = SampleProfile<kCount>(picture, point, step * normal);
  LumaChroma near;
  LumaChroma far;
  for (int i = 0; i < kEnd; ++i) {
    near = near + 1.0F / kEnd * profile[i];
    far = far + 1.0F / kEnd * profile[kCount - 1 - i];
  }
  const LumaChroma change = near - far;
  const float contrast = Dot(change, change) + 1;
  double covered = 0;
  double rough = kColorNoise * kColorNoise;
  float lowest = 1;
  for (const LumaChroma color : profile) {
    const float share = std::clamp(Dot(color - far, change) / contrast, 0.0F, 1.0F);
    covered += share;
    // What a steady fade from one colour to the other does not explain.
    lowest = std::min(lowest, share);
    const LumaChroma stray = color - (far + lowest * change);
    rough += Dot(stray, stray) / kCount;
  }
  return {(covered - kCount / 2.0) * step, std::min(reach * reach * rough / contrast, kUnknown)};
}

}  // namespace

EdgeOffsets MeasureEdges(const ColorPlanes& picture, const Polyline& line,
                         std::span<const Vec2> motion) {
  EdgeOffsets edges;
  for (int i = 0; i < line.size(); ++i) {
    const Vec2 normal = line.Normal(i);
    const double reach = kStillReach + kBlurReach * std::abs(Dot(motion[i], normal));
    // Again from where the first look leads, so that the edge is in the middle.
    const double first = MeasureEdge(picture, line.points[i], normal, reach).offset;
    const Edge edge = MeasureEdge(picture, line.points[i] + first * normal, normal, reach);
    edges.offset.push_back(first + edge.offset);
    edges.variance.push_back(edge.variance + edge.offset * edge.offset);
  }
  return edges;
}

EdgeOffsets LearnHabit(std::span<const EdgeOffsets> on_keys) {
  const size_t count = on_keys[0].offset.size();
  // The weighted mean and spread of the offsets, over the keys and a stretch of the outline.
  std::array<std::vector<double>, 3> moments;
  for (int power = 0; power < 3; ++power) {
    std::vector<double> sums(count);
    for (const EdgeOffsets& key : on_keys) {
      for (size_t i = 0; i < count; ++i) {
        sums[i] += std::pow(key.offset[i], power) / (key.variance[i] + kLeastSigma * kLeastSigma) /
                   static_cast<double>(on_keys.size());
      }
    }
    moments[power] = SmoothedAlong(sums, /*closed=*/true, kHabitSmoothing);
  }
  EdgeOffsets habit;
  for (size_t i = 0; i < count; ++i) {
    const double mean = moments[1][i] / moments[0][i];
    const double spread = std::max(moments[2][i] / moments[0][i] - mean * mean, 0.0);
    habit.offset.push_back(mean);
    habit.variance.push_back(spread + 1 / moments[0][i]);
  }
  return habit;
}

std::vector<double> EdgePresence(const ColorPlanes& picture, const Polyline& key,
                                 const Palette& palette) {
  constexpr int kCount = 8;
  constexpr float kRare = 1e-3;
  const double outward = SignedArea(key.points) > 0 ? 1 : -1;
  std::vector<double> presence(key.size());
  for (int i = 0; i < key.size(); ++i) {
    const std::array profile =
        SampleProfile<kCount>(picture, key.points[i], outward * key.Normal(i));
    for (int k = 0; k < kCount; ++k) {
      const auto [inside, outside] =
          palette.Lookup(profile[k].luma, profile[k].blue, profile[k].red);
      presence[i] +=
          (k < kCount / 2 ? 2.0 : -2.0) / kCount * std::log((inside + kRare) / (outside + kRare));
    }
  }
  presence = SmoothedAlong(presence, key.closed, kPresenceSmoothing);
  for (double& value : presence)
    value = std::clamp((value - kAbsent) / (kPresent - kAbsent), 0.0, 1.0);
  return presence;
}

bool IsLoose(std::span<const double> presence) {
  constexpr double kLeastMean = 0.2;
  return std::reduce(presence.begin(), presence.end()) <
         kLeastMean * static_cast<double>(presence.size());
}

}  // namespace rotofold
