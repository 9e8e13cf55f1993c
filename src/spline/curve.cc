#include "spline/curve.h"

#include <tuple>

#include "spline/knots.h"

namespace rotofold {
namespace {

using Weights = std::array<double, 4>;

// A segment's four Bezier points, as weights on the four controls that it depends on.
struct SegmentBasis {
  std::array<int, 4> index;
  std::array<Weights, 4> bezier;
};

SegmentBasis BSplineBasis(const Topology& topology, int segment) {
  const int n = topology.num_points;
  const auto interval = [&](int offset) { return KnotInterval(topology, segment + offset); };
  // The two inner Bezier points of a segment divide its leg of the control polygon in the ratio of
  // three knot intervals; a joint divides the line between the inner points on either side of it.
  const auto inner = [&](int offset, int which) {
    const double before = interval(offset - 1);
    const double along =
        (before + which * interval(offset)) / (before + interval(offset) + interval(offset + 1));
    Weights weights = {};
    weights[offset + 1] = 1 - along;
    weights[offset + 2] = along;
    return weights;
  };
  const auto joint = [&](int offset) {
    Weights weights = {};
    if (!topology.closed && (segment + offset == 0 || segment + offset == n - 1)) {
      weights[offset + 1] = 1;
      return weights;
    }
    const double along = interval(offset - 1) / (interval(offset - 1) + interval(offset));
    const Weights from = inner(offset - 1, 1);
    const Weights to = inner(offset, 0);
    for (int i = 0; i < 4; ++i) weights[i] = std::lerp(from[i], to[i], along);
    return weights;
  };
  SegmentBasis basis{{}, {joint(0), inner(0, 0), inner(0, 1), joint(1)}};
  for (int i = 0; i < 4; ++i) {
    const int point = segment + i - 1;
    basis.index[i] = topology.closed ? (point + n) % n : std::clamp(point, 0, n - 1);
  }
  return basis;
}

SegmentBasis BasisOf(const Topology& topology, int segment) {
  if (topology.basis == Basis::kBSpline) return BSplineBasis(topology, segment);
  const int from = 3 * segment;
  const int to = 3 * ((segment + 1) % topology.num_points);
  return {{from + kPosition, from + kOutHandle, to + kInHandle, to + kPosition},
          {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}}};
}

Stencil Combine(const SegmentBasis& basis, const Weights& on_bezier) {
  Stencil stencil{basis.index};
  for (int point = 0; point < 4; ++point) {
    for (int i = 0; i < 4; ++i) stencil.weight[i] += on_bezier[point] * basis.bezier[point][i];
  }
  return stencil;
}

Weights Bernstein(double t) {
  const double s = 1 - t;
  return {s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t};
}

}  // namespace

Stencil PositionStencil(const Topology& topology, CurvePlace place) {
  return Combine(BasisOf(topology, place.segment), Bernstein(place.t));
}

Stencil TangentStencil(const Topology& topology, CurvePlace place) {
  const double t = place.t;
  const double s = 1 - t;
  return Combine(BasisOf(topology, place.segment),
                 {-3 * s * s, 3 * s * (s - 2 * t), 3 * t * (2 * s - t), 3 * t * t});
}

Cubic SegmentCubic(const Topology& topology, std::span<const Vec2> controls, int segment) {
  const SegmentBasis basis = BasisOf(topology, segment);
  Cubic cubic;
  for (int i = 0; i < 4; ++i) cubic[i] = Stencil{basis.index, basis.bezier[i]}(controls);
  return cubic;
}

Vec2 PointOn(const Cubic& cubic, double t) { return Stencil{{0, 1, 2, 3}, Bernstein(t)}(cubic); }

std::vector<Vec2> ToBezier(const Topology& topology, std::span<const Vec2> controls) {
  if (topology.basis == Basis::kBezier) return {controls.begin(), controls.end()};
  std::vector<Vec2> bezier;
  // The outer handles of an open curve stay on its ends.
  for (const Vec2 control : controls) bezier.insert(bezier.end(), 3, control);
  const Topology as_bezier{Basis::kBezier, topology.closed, topology.num_points};
  for (int segment = 0; segment < topology.NumSegments(); ++segment) {
    const Cubic cubic = SegmentCubic(topology, controls, segment);
    const std::array<int, 4> index = BasisOf(as_bezier, segment).index;
    for (int i = 0; i < 4; ++i) bezier[index[i]] = cubic[i];
  }
  return bezier;
}

int StepsForTolerance(const Cubic& cubic, double tolerance) {
  constexpr double kMaxSteps = 1024;
  // Wang's bound, from the largest second difference.
  const double bend = std::max(Length(cubic[0] - 2 * cubic[1] + cubic[2]),
                               Length(cubic[1] - 2 * cubic[2] + cubic[3]));
  const double steps = std::ceil(std::sqrt(0.75 * bend / tolerance));
  return steps > 1 ? static_cast<int>(std::min(steps, kMaxSteps)) : 1;
}

std::vector<Vec2> Flatten(const Topology& topology, std::span<const Vec2> controls,
                          double tolerance) {
  std::vector<Vec2> polyline;
  for (int segment = 0; segment < topology.NumSegments(); ++segment) {
    const Cubic cubic = SegmentCubic(topology, controls, segment);
    const int steps = StepsForTolerance(cubic, tolerance);
    for (int i = 0; i < steps; ++i) polyline.push_back(PointOn(cubic, i / double(steps)));
  }
  if (!topology.closed && topology.num_points > 0) {
    polyline.push_back(controls[topology.NumControls() - topology.ControlsPerPoint()]);
  }
  return polyline;
}

CurvePlace NearestPlace(const Topology& topology, std::span<const Vec2> controls, Vec2 target) {
  constexpr int kSteps = 16;
  constexpr int kHalvings = 24;
  CurvePlace nearest;
  double least = std::numeric_limits<double>::infinity();
  for (int segment = 0; segment < topology.NumSegments(); ++segment) {
    const Cubic cubic = SegmentCubic(topology, controls, segment);
    const Box hull = BoundingBox(cubic);
    const Vec2 on_hull = {std::clamp(target.x, hull.min.x, hull.max.x),
                          std::clamp(target.y, hull.min.y, hull.max.y)};
    if (SquaredLength(on_hull - target) >= least) continue;
    double best_t = 0;
    double best = std::numeric_limits<double>::infinity();
    const auto consider = [&](double t) {
      t = std::clamp(t, 0.0, 1.0);
      const double distance = SquaredLength(PointOn(cubic, t) - target);
      if (distance < best) std::tie(best, best_t) = std::pair(distance, t);
    };
    for (int i = 0; i <= kSteps; ++i) consider(i / double(kSteps));
    for (int i = 1; i <= kHalvings; ++i) {
      const double step = std::ldexp(1.0 / kSteps, -i);
      for (const double t : {best_t - step, best_t + step}) consider(t);
    }
    if (best < least) std::tie(least, nearest) = std::pair(best, CurvePlace{segment, best_t});
  }
  return nearest;
}

double SignedArea(std::span<const Vec2> polygon) {
  double twice = 0;
  for (size_t i = 1; i + 1 < polygon.size(); ++i) {
    twice += Cross(polygon[i] - polygon[0], polygon[i + 1] - polygon[0]);
  }
  return twice / 2;
}

}  // namespace rotofold
