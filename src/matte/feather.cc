#include "matte/feather.h"

#include <utility>

namespace rotofold {
namespace {

// The widest angle, in radians, that one chord of a rounded corner spans: 0.3% short of the arc.
constexpr double kWidestTurn = 0.15;
// A narrower feather changes no 8-bit code.
constexpr double kNarrowest = 1e-3;
constexpr double kMostSteps = 1024;

// Steps are at most a pixel apart. A pixel's share of n steps over a width w strays from the true
// ramp by up to w / (8 n^2), which this keeps within an 8-bit code.
int StepsAcross(double width) {
  return static_cast<int>(
      std::clamp(std::ceil(std::max(width, 6 * std::sqrt(width))), 1.0, kMostSteps));
}

// Where an edge with the normal `before` meets one with the normal `after`.
void AddCorner(const ContourPoint& point, Vec2 before, Vec2 after, Sweep& sweep) {
  const auto add = [&](Vec2 normal) {
    sweep.points.push_back({point.position, point.offset + point.spread * normal});
  };
  if (point.spread == 0 || Dot(before, after) > std::cos(kWidestTurn)) {
    add(Normalized(before + after));
    return;
  }
  const double turn = Turn(before, after);
  const int steps = std::max(static_cast<int>(std::ceil(std::abs(turn) / kWidestTurn)), 1);
  for (int i = 0; i <= steps; ++i) add(Turned(before, turn * i / steps));
}

}  // namespace

std::optional<double> UniformFeather(std::span<const Contour> loops) {
  const double spread = loops.empty() ? 0 : loops.front().front().spread;
  for (const Contour& loop : loops) {
    for (const ContourPoint& point : loop) {
      if (SquaredLength(point.offset) > kNarrowest * kNarrowest ||
          std::abs(point.spread - spread) > kNarrowest) {
        return std::nullopt;
      }
    }
  }
  return std::abs(spread) > kNarrowest ? spread : 0;
}

Sweep SweepOf(const Contour& loop) {
  // An edge too short to have a direction takes that of the one before it.
  std::vector<Vec2> normals(loop.size());
  Vec2 normal;
  for (size_t i = 0; i < 2 * loop.size(); ++i) {
    const Vec2 edge = loop[(i + 1) % loop.size()].position - loop[i % loop.size()].position;
    if (SquaredLength(edge) > kShortestEdge * kShortestEdge) normal = OutwardNormal(edge);
    normals[i % loop.size()] = normal;
  }
  Sweep sweep;
  for (size_t i = 0; i < loop.size(); ++i) {
    AddCorner(loop[i], std::exchange(normal, normals[i]), normals[i], sweep);
  }
  double widest = 0;
  for (const SweepPoint& point : sweep.points)
    widest = std::max(widest, SquaredLength(point.offset));
  sweep.steps = StepsAcross(std::sqrt(widest));
  return sweep;
}

}  // namespace rotofold
