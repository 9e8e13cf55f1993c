#include "matte/feather.h"

#include <utility>

#include "matte/loops.h"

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
void AddCorner(const ContourPoint& point, Vec2 before, Vec2 after,
               std::vector<SweepPoint>& points) {
  const auto add = [&](Vec2 normal) {
    points.push_back({point.position, point.offset + point.spread * normal});
  };
  if (point.spread == 0 || Dot(before, after) > std::cos(kWidestTurn)) {
    add(Normalized(before + after));
    return;
  }
  const double turn = Turn(before, after);
  const int steps = std::max(static_cast<int>(std::ceil(std::abs(turn) / kWidestTurn)), 1);
  for (int i = 0; i <= steps; ++i) add(Turned(before, turn * i / steps));
}

std::vector<SweepPoint> SweepPoints(const Contour& loop) {
  // An edge too short to have a direction takes that of the one before it.
  std::vector<Vec2> normals(loop.size());
  Vec2 normal;
  for (size_t i = 0; i < 2 * loop.size(); ++i) {
    const Vec2 edge = loop[(i + 1) % loop.size()].position - loop[i % loop.size()].position;
    if (SquaredLength(edge) > kShortestEdge * kShortestEdge) normal = OutwardNormal(edge);
    normals[i % loop.size()] = normal;
  }
  std::vector<SweepPoint> points;
  for (size_t i = 0; i < loop.size(); ++i) {
    AddCorner(loop[i], std::exchange(normal, normals[i]), normals[i], points);
  }
  return points;
}

// Whether the spread has shrunk the loop, or the hole, to nothing. Its curve would grow again
// beyond that, and wind the same way as before.
bool HasVanished(const Contour& loop, double share) {
  Box box;
  double twice_area = 0, least = INFINITY, most = -INFINITY;
  const ContourPoint* previous = &loop.back();
  for (const ContourPoint& point : loop) {
    box.Extend(point.position + share * point.offset);
    twice_area += Cross(std::exchange(previous, &point)->position, point.position);
    least = std::min(least, point.spread);
    most = std::max(most, point.spread);
  }
  const double inward = twice_area > 0 ? -most : least;
  return 2 * share * inward > std::min(box.Extent().x, box.Extent().y);
}

// One step's curves as one contour, with a path there and back from each loop to the next.
Contour JoinedCurve(std::span<const Contour> loops, const Sweep& sweep, double share) {
  Contour curve, way_back;
  for (size_t i = 0; i < loops.size(); ++i) {
    if (HasVanished(loops[i], share)) continue;
    for (const SweepPoint& point : sweep.loops[i]) curve.push_back({point.At(share)});
    if (loops.size() == 1) break;
    curve.push_back(way_back.emplace_back(ContourPoint{sweep.loops[i][0].At(share)}));
  }
  curve.insert(curve.end(), way_back.rbegin(), way_back.rend());
  return curve;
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

Sweep SweepOf(std::span<const Contour> loops) {
  Sweep sweep;
  double widest = 0;
  for (const Contour& loop : loops) {
    for (const SweepPoint& point : sweep.loops.emplace_back(SweepPoints(loop)))
      widest = std::max(widest, SquaredLength(point.offset));
  }
  sweep.steps = StepsAcross(std::sqrt(widest));
  // Curves tangle as they go, so the search from the far end stops at the first plain one.
  for (sweep.plain_steps = sweep.steps; sweep.plain_steps > 0; --sweep.plain_steps) {
    const double share = (sweep.plain_steps - 0.5) / sweep.steps;
    const Contour curve = JoinedCurve(loops, sweep, share);
    const std::optional<std::vector<Contour>> covered = ClockwiseLoops(curve);
    // Of several loops, one may have vanished.
    if (!covered && loops.size() == 1) break;
    for (const Contour& loop : covered ? std::span(*covered) : std::span(&curve, 1)) {
      std::ranges::transform(loop, std::back_inserter(sweep.untangled.emplace_back()),
                             &ContourPoint::position);
    }
  }
  return sweep;
}

}  // namespace rotofold
