#include "manifold/alignment.h"

#include <algorithm>

namespace rotofold {
namespace {

// In pixels. Anything smaller is rounding error, and is not blown up to unit size.
constexpr double kSmallestRadius = 1e-9;
constexpr int kMaxRounds = 50;
constexpr double kSettledTurn = 1e-9;

PosedShape Normalise(std::span<const Vec2> controls) {
  PosedShape result = {.shape = {controls.begin(), controls.end()}};
  if (controls.empty()) return result;
  Vec2 center;
  for (const Vec2 p : controls) center += p - controls[0];
  center = controls[0] + center / controls.size();
  double spread = 0;
  for (const Vec2 p : controls) spread += SquaredLength(p - center);
  const double radius = std::sqrt(spread / controls.size());
  result.pose = {{radius > kSmallestRadius ? radius : 1, 0}, center};
  const double shrink = radius > kSmallestRadius ? 1 / radius : 0;
  for (Vec2& p : result.shape) p = shrink * (p - center);
  return result;
}

// The rotation that carries the centred `shape` closest to `reference`.
Similarity BestTurn(std::span<const Vec2> shape, std::span<const Vec2> reference) {
  Vec2 correlation;
  for (size_t i = 0; i < shape.size(); ++i) {
    correlation += {Dot(shape[i], reference[i]), Cross(shape[i], reference[i])};
  }
  return SquaredLength(correlation) > 0 ? Similarity{Normalized(correlation)} : Similarity{};
}

// Returns how far it turned the shape, in radians if that is little.
double TurnTowards(std::span<const Vec2> reference, PosedShape& posed) {
  const Similarity turn = BestTurn(posed.shape, reference);
  for (Vec2& p : posed.shape) p = turn.Linear(p);
  posed.pose.axis = posed.pose.Linear(turn.Inverse().axis);
  return Length(turn.axis - Vec2{1, 0});
}

std::vector<Vec2> MeanShape(std::span<const PosedShape> keys) {
  std::vector<Vec2> mean(keys[0].shape.size());
  for (const PosedShape& key : keys) {
    for (size_t i = 0; i < mean.size(); ++i) mean[i] += key.shape[i];
  }
  for (Vec2& p : mean) p = p / keys.size();
  return mean;
}

}  // namespace

PosedShape AlignTo(std::span<const Vec2> controls, std::span<const Vec2> reference) {
  PosedShape posed = Normalise(controls);
  TurnTowards(reference, posed);
  return posed;
}

Alignment AlignKeys(std::span<const std::vector<Vec2>> keys, std::span<const Vec2> upright) {
  const std::vector<Vec2> start = Normalise(upright).shape;
  Alignment result;
  for (const auto& key : keys) result.keys.push_back(AlignTo(key, start));
  result.mean = MeanShape(result.keys);
  for (int round = 0; round < kMaxRounds; ++round) {
    const Similarity stand_up = BestTurn(result.mean, start);
    for (Vec2& p : result.mean) p = stand_up.Linear(p);
    double largest_turn = 0;
    for (PosedShape& key : result.keys) {
      largest_turn = std::max(largest_turn, TurnTowards(result.mean, key));
    }
    result.mean = MeanShape(result.keys);
    if (largest_turn < kSettledTurn) break;
  }
  return result;
}

}  // namespace rotofold
