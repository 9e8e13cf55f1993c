#include "matte/contour.h"

#include <numbers>
#include <utility>

#include "spline/curve.h"
#include "spline/widths.h"

namespace rotofold {
namespace {

// A polygon this close to a hard edge errs by less than one 8-bit code. Under a feather the same
// error allows this share of the feather's width.
constexpr double kTolerance = 0.0027;
constexpr double kLoosestTolerance = 0.25;

// A stretch of the outline, and of the quantities that vary along it.
struct Stretch {
  Cubic position;
  Cubic offset = {};
  Cubic radius = {};  // Of a stroke, in x.
};

std::array<Cubic, 2> Halves(const Cubic& c) {
  const Vec2 middle = Lerp(c[1], c[2], 0.5);
  Cubic first = {c[0], Lerp(c[0], c[1], 0.5)};
  Cubic second = {{{}, {}, Lerp(c[2], c[3], 0.5), c[3]}};
  first[2] = Lerp(first[1], middle, 0.5);
  second[1] = Lerp(middle, second[2], 0.5);
  first[3] = second[0] = Lerp(first[2], second[1], 0.5);
  return {first, second};
}

double LongestOf(const Cubic& cubic) {
  double longest = 0;
  for (const Vec2 v : cubic) longest = std::max(longest, SquaredLength(v));
  return std::sqrt(longest);
}

// Whether all its quantities change in step along a straight line, as between two cusps.
bool IsStraight(const Stretch& stretch) {
  const Vec2 chord = stretch.position[3] - stretch.position[0];
  for (const int handle : {1, 2}) {
    const double t =
        Dot(stretch.position[handle] - stretch.position[0], chord) / SquaredLength(chord);
    if (!(t >= 0 && t <= 1)) return false;
    for (const Cubic* cubic : {&stretch.position, &stretch.offset, &stretch.radius}) {
      const Vec2 miss = (*cubic)[handle] - Lerp(cubic->front(), cubic->back(), t);
      if (SquaredLength(miss) > kTolerance * kTolerance) return false;
    }
  }
  return true;
}

// A cubic's points at equal steps, by forward differences.
class CubicWalk {
 public:
  CubicWalk(const Cubic& c, int steps) : point_(c[0]) {
    const double h = 1.0 / steps;
    const Vec2 square = 3 * h * h * (c[0] - 2 * c[1] + c[2]);
    const Vec2 cube = h * h * h * (c[3] - c[0] + 3 * (c[1] - c[2]));
    first_ = 3 * h * (c[1] - c[0]) + square + cube;
    second_ = 2 * square + 6 * cube;
    third_ = 6 * cube;
  }

  Vec2 Next() {
    const Vec2 point = point_;
    point_ += first_;
    first_ += second_;
    second_ += third_;
    return point;
  }

 private:
  Vec2 point_, first_, second_, third_;
};

// The points of an outline or of a stroke's centre line.
struct Polyline {
  Contour points;
  std::vector<double> radii;
};

class Flattener {
 public:
  Flattener(const MatteShape& shape, Vec2 frame) : shape_(shape), frame_(frame) {}

  // Adds all but the stretch's last point.
  void Add(const Stretch& stretch) {
    // Longer stretches are halved, to skip their unseen parts and keep float precision.
    constexpr double kLongestStretch = 512;
    const Box hull = BoundingBox(stretch.position);
    const double reach =
        LongestOf(stretch.offset) + LongestOf(stretch.radius) + std::abs(shape_.feather) + 2;
    if (hull.max.x < -reach || hull.max.y < -reach || hull.min.x > frame_.x + reach ||
        hull.min.y > frame_.y + reach) {
      AddPoints(stretch, 1);
    } else if (Length(hull.Extent()) > kLongestStretch + reach) {
      const auto position = Halves(stretch.position);
      const auto offset = Halves(stretch.offset);
      const auto radius = Halves(stretch.radius);
      for (int i = 0; i < 2; ++i) Add({position[i], offset[i], radius[i]});
    } else {
      AddPoints(stretch, IsStraight(stretch) ? 1 : Steps(stretch));
    }
  }

  void AddPoints(const Stretch& stretch, int steps) {
    CubicWalk position(stretch.position, steps), offset(stretch.offset, steps);
    const size_t first = polyline_.points.size();
    polyline_.points.resize(first + steps);
    const std::span points = std::span(polyline_.points).subspan(first);
    for (ContourPoint& point : points) point = {position.Next(), offset.Next(), shape_.feather};
    if (shape_.topology.closed) return;
    CubicWalk radius(stretch.radius, steps);
    for (ContourPoint& point : points) {
      point.spread += Length(std::exchange(point.offset, {}));
      polyline_.radii.push_back(std::max(radius.Next().x, 0.0));
    }
  }

  Polyline& polyline() { return polyline_; }

 private:
  int Steps(const Stretch& stretch) const {
    // The feather's least width is known only roughly, from how far it is from running along the
    // control polygon.
    double narrowest = std::abs(shape_.feather);
    if (LongestOf(stretch.offset) > 0) {
      Box widths;
      for (int leg = 0; leg < 3; ++leg) {
        const Vec2 normal = OutwardNormal(stretch.position[leg + 1] - stretch.position[leg]);
        if (normal == Vec2{}) continue;
        for (int i = leg; i <= leg + 1; ++i) widths.Extend({Dot(stretch.offset[i], normal), 0});
      }
      const double least = widths.empty() ? 0 : std::max({widths.min.x, -widths.max.x, 0.0});
      const double most = LongestOf(stretch.offset);
      narrowest = std::max({least - narrowest, narrowest - most, 0.0});
    }
    const double tolerance = std::min(kTolerance * std::max(narrowest, 1.0), kLoosestTolerance);
    const double feather_tolerance =
        std::clamp(kTolerance * LongestOf(stretch.offset), tolerance, kLoosestTolerance);
    return std::max({StepsForTolerance(stretch.position, tolerance),
                     StepsForTolerance(stretch.radius, tolerance),
                     StepsForTolerance(stretch.offset, feather_tolerance)});
  }

  const MatteShape& shape_;
  Vec2 frame_;
  Polyline polyline_;
};

Polyline FlattenShape(const MatteShape& shape, const MatteFormat& format) {
  // Far beyond any frame, yet short of where halving a curve would lose its accuracy.
  constexpr double kFarthest = 1e12;
  const Topology& topology = shape.topology;
  std::vector<Vec2> positions = shape.outline.controls;
  std::vector<Vec2> offsets = shape.outline.feather;
  if (!offsets.empty() || !topology.closed) offsets.resize(positions.size());
  for (auto* controls : {&positions, &offsets}) {
    for (Vec2& control : *controls) {
      control.x *= format.pixel_aspect;
      if (!(SquaredLength(control) < kFarthest * kFarthest)) return {};
    }
  }
  std::vector<Vec2> radii;
  if (!topology.closed) radii = WidthControls(topology, shape.outline);
  for (Vec2& radius : radii) radius.x *= 0.5 * shape.width;

  Flattener flattener(shape, {format.size.width * format.pixel_aspect, 1.0 * format.size.height});
  for (int segment = 0; segment < topology.NumSegments(); ++segment) {
    const auto cubic = [&](const std::vector<Vec2>& controls) {
      return controls.empty() ? Cubic{} : SegmentCubic(topology, controls, segment);
    };
    flattener.Add({cubic(positions), cubic(offsets), cubic(radii)});
  }
  if (!topology.closed && topology.num_points > 0) {
    const int last = topology.NumControls() - topology.ControlsPerPoint();
    flattener.AddPoints({{positions[last]}, {offsets[last]}, {radii[last]}}, 1);
  }
  return std::move(flattener.polyline());
}

// The side of a stroke, round one point of its centre line. `before` and `after` are the edges that
// meet there.
void AddJoin(ContourPoint center, double radius, Vec2 before, Vec2 after, bool is_end,
             Contour& contour) {
  const Vec2 normal = OutwardNormal(before);
  const double turn = is_end ? std::numbers::pi : Turn(normal, OutwardNormal(after));
  const auto add = [&](double angle, double distance) {
    contour.push_back({center.position + distance * Turned(normal, angle), {}, center.spread});
  };
  const double step = std::sqrt(8 * kTolerance / std::max(radius, 8 * kTolerance));
  if (turn > step) {
    const int steps = static_cast<int>(std::min(std::ceil(turn / step), 1024.0));
    for (int i = 0; i <= steps; ++i) add(turn * i / steps, radius);
  } else if (radius * std::tan(-turn / 2) < 0.5 * std::min(Length(before), Length(after))) {
    add(turn / 2, turn < 0 ? radius / std::cos(turn / 2) : radius);
  } else {
    // Inside a bend tighter than the stroke, a detour by the centre keeps the winding positive.
    add(0, radius);
    add(0, 0);
    add(turn, radius);
  }
}

// Out along one side of the centre line and back along the other.
Contour StrokeContour(const Polyline& line) {
  std::vector<int> path = {0};
  for (int i = 1; i < std::ssize(line.points); ++i) {
    if (Length(line.points[i].position - line.points[path.back()].position) > kShortestEdge) {
      path.push_back(i);
    }
  }
  Contour contour;
  if (path.size() == 1) {
    for (const double side : {1, -1}) {
      AddJoin(line.points[0], line.radii[0], {side, 0}, {}, true, contour);
    }
    return contour;
  }
  const int last = static_cast<int>(path.size()) - 1;
  const auto index = [&](int step) { return path[last - std::abs(last - std::abs(step))]; };
  const auto position = [&](int step) { return line.points[index(step)].position; };
  for (int step = 0; step < 2 * last; ++step) {
    AddJoin(line.points[index(step)], line.radii[index(step)], position(step) - position(step - 1),
            position(step + 1) - position(step), step % last == 0, contour);
  }
  return contour;
}

}  // namespace

Contour ShapeContour(const MatteShape& shape, const MatteFormat& format) {
  Polyline polyline = FlattenShape(shape, format);
  if (shape.topology.closed || polyline.points.empty()) return std::move(polyline.points);
  return StrokeContour(polyline);
}

}  // namespace rotofold
