#include "exchange/curves_near.h"

#include "spline/curve.h"

namespace rotofold {
namespace {

constexpr double kLongestSlide = 8;  // In tolerances.
constexpr int kProbes = 16;          // On each segment.
// Shares of the tolerance that flattening may add, and that may hide between two probes.
constexpr double kFlatteningShare = 0.02;
constexpr double kProbingShare = 0.03;

bool AreWithin(std::span<const Vec2> a, std::span<const Vec2> b, double distance) {
  return std::ranges::equal(
      a, b, [&](Vec2 p, Vec2 q) { return SquaredLength(p - q) <= distance * distance; });
}

bool IsNearPolyline(Vec2 point, std::span<const Vec2> polyline, double distance) {
  for (size_t i = 1; i < polyline.size(); ++i) {
    const Vec2 step = polyline[i] - polyline[i - 1];
    const Vec2 offset = point - polyline[i - 1];
    const double t = std::clamp(Dot(offset, step) / (SquaredLength(step) + 1e-30), 0.0, 1.0);
    if (SquaredLength(offset - t * step) <= distance * distance) return true;
  }
  return false;
}

// Whether `cubic` lies along a segment of the curve and its two neighbours.
bool LiesAlong(const Cubic& cubic, const Topology& topology, std::span<const Vec2> controls,
               int segment, double tolerance) {
  const int count = topology.NumSegments();
  std::vector<Vec2> polyline;
  for (int i = segment - 1; i <= segment + 1; ++i) {
    if (!topology.closed && (i < 0 || i == count)) continue;
    const Cubic piece = SegmentCubic(topology, controls, (i + count) % count);
    const int steps = StepsForTolerance(piece, kFlatteningShare * tolerance);
    for (int step = 0; step <= steps; ++step)
      polyline.push_back(PointOn(piece, 1.0 * step / steps));
  }
  const double distance = (1 - kFlatteningShare - kProbingShare) * tolerance;
  for (int probe = 0; probe <= kProbes; ++probe) {
    if (!IsNearPolyline(PointOn(cubic, 1.0 * probe / kProbes), polyline, distance)) return false;
  }
  return true;
}

}  // namespace

bool AreCurvesNear(const Topology& topology, std::span<const Vec2> a, std::span<const Vec2> b,
                   double tolerance) {
  // A curve strays no further than its controls.
  if (AreWithin(a, b, tolerance)) return true;
  if (topology.NumSegments() == 0 || !AreWithin(a, b, kLongestSlide * tolerance)) return false;
  for (int segment = 0; segment < topology.NumSegments(); ++segment) {
    const Cubic from_a = SegmentCubic(topology, a, segment);
    const Cubic from_b = SegmentCubic(topology, b, segment);
    if (AreWithin(from_a, from_b, tolerance)) continue;
    if (!LiesAlong(from_a, topology, b, segment, tolerance) ||
        !LiesAlong(from_b, topology, a, segment, tolerance)) {
      return false;
    }
  }
  return true;
}

}  // namespace rotofold
