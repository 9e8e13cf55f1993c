#include "exchange/blender_keys.h"

#include <map>
#include <numeric>

#include "exchange/script_data.h"
#include "spline/curve.h"

namespace rotofold {
namespace {

constexpr int kSteps = 32;  // For each segment; Blender flattens about as finely.
// Shares of the area. Short of a collapse, widening does more harm than the crossing.
constexpr double kCollapse = 0.5;
constexpr double kNotableLoss = 0.01;
constexpr int kWidenings = 8;
constexpr int kMostTries = 64;  // Between two keys, where the points run straight.

// Blender's feather lies on one side of a spline, which is the outside of a clockwise one.
void MakeClockwise(Shape& shape) {
  if (IsClockwise(shape)) return;
  for (ShapeKey& key : shape.keys) {
    for (std::vector<Vec2>* list : {&key.value.controls, &key.value.feather}) {
      std::ranges::reverse(*list);
      for (auto point = list->begin(); point != list->end(); point += 3) {
        std::rotate(point, point + 2, point + 3);
      }
    }
  }
}

// The ramp is a pixel of the shorter side, in a space where both sides are 1 long.
Vec2 HalfRamp(Vec2 tangent, Size size) {
  const Vec2 along = Normalized({tangent.x / size.width, tangent.y / size.height});
  return Vec2{-along.y * size.width, along.x * size.height} /
         (2 * std::min(size.width, size.height));
}

// Moves the curve inward at each point by so many half ramps.
Outline Inset(const Topology& topology, const Outline& outline, std::span<const double> amounts,
              Size size) {
  const int count = topology.num_points;
  const auto step_at = [&](int segment, double t) {
    const double amount = std::lerp(amounts[segment], amounts[(segment + 1) % count], t);
    return amount * HalfRamp(TangentStencil(topology, {segment, t})(outline.controls), size);
  };
  const auto point_step = [&](int point) {
    return (step_at((point + count - 1) % count, 0.99) + step_at(point, 0.01)) / 2;
  };
  Outline result = outline;
  // The handles take the steps that move the curve exactly at a third and two thirds of the way.
  const auto move_handle = [&](int point, int handle, Vec2 near, Vec2 far, int other) {
    const Vec2 own = point_step(point);
    const bool corner = outline.controls[3 * point + handle] == outline.controls[3 * point];
    result.controls[3 * point + handle] +=
        corner ? own : (18 * near - 9 * far - 5 * own + 2 * point_step(other)) / 6;
  };
  for (int point = 0; point < count; ++point) {
    const int next = (point + 1) % count;
    const Vec2 early = step_at(point, 1.0 / 3);
    const Vec2 late = step_at(point, 2.0 / 3);
    result.controls[3 * point] += point_step(point);
    move_handle(point, kOutHandle, early, late, next);
    move_handle(next, kInHandle, late, early, point);
  }
  return result;
}

// From each place where a closed polyline crosses itself to the other place at that point. A place
// is the number of an edge plus the share of it.
std::map<double, double> Crossings(std::span<const Vec2> polyline) {
  const int count = static_cast<int>(polyline.size());
  const auto end = [&](int edge) { return polyline[(edge + 1) % count]; };
  const auto left = [&](int edge) { return std::min(polyline[edge].x, end(edge).x); };
  std::vector<int> edges(count);
  std::iota(edges.begin(), edges.end(), 0);
  std::ranges::sort(edges, {}, left);
  std::map<double, double> crossings;
  for (auto a = edges.begin(); a != edges.end(); ++a) {
    const double right = std::max(polyline[*a].x, end(*a).x);
    for (auto b = a + 1; b != edges.end() && left(*b) < right; ++b) {
      const Vec2 u = end(*a) - polyline[*a];
      const Vec2 v = end(*b) - polyline[*b];
      const Vec2 between = polyline[*b] - polyline[*a];
      const double s = Cross(between, v) / Cross(u, v);
      const double t = Cross(between, u) / Cross(u, v);
      if (!(std::abs(s - 0.5) < 0.5 - 1e-9 && std::abs(t - 0.5) < 0.5 - 1e-9)) continue;
      crossings[*a + s] = *b + t;
      crossings[*b + t] = *a + s;
    }
  }
  return crossings;
}

struct Fill {
  double loss = 0;  // The share of the area by which the leftmost loop differs from the whole.
  std::vector<int> crossed_segments;
};

Fill BlenderFill(const Topology& topology, const Outline& outline) {
  std::vector<Vec2> polyline;
  for (int segment = 0; segment < topology.NumSegments(); ++segment) {
    const Cubic cubic = SegmentCubic(topology, outline.controls, segment);
    for (int step = 0; step < kSteps; ++step)
      polyline.push_back(PointOn(cubic, 1.0 * step / kSteps));
  }
  const std::map<double, double> crossings = Crossings(polyline);
  // Walk from the leftmost point, and at each crossing change to the other strand.
  const auto start = std::ranges::min_element(polyline, {}, &Vec2::x) - polyline.begin();
  auto place = static_cast<double>(start);
  std::vector<Vec2> loop;
  for (size_t steps = polyline.size() + crossings.size(); steps > 0; --steps) {
    const auto crossing = crossings.upper_bound(place);
    const double vertex = std::floor(place) + 1;
    if (crossing != crossings.end() && crossing->first < vertex) {
      place = crossing->second;
      continue;
    }
    place = std::fmod(vertex, static_cast<double>(polyline.size()));
    loop.push_back(polyline[static_cast<size_t>(place)]);
    if (place == static_cast<double>(start)) break;
  }
  const double area = SignedArea(polyline);
  Fill fill = {std::abs(SignedArea(loop) - area) / std::max(std::abs(area), 1.0)};
  for (const auto& [at, other] : crossings)
    fill.crossed_segments.push_back(static_cast<int>(at) / kSteps);
  return fill;
}

// Sets `whole` to false if Blender will not fill all of the result.
ShapeKey Adapt(const Shape& shape, int frame, Size size, bool& whole) {
  const Topology& topology = shape.topology;
  const Outline outline = Interpolate(topology, shape.keys, frame);
  std::vector<double> amounts(topology.num_points);
  for (int point = 0; point < topology.num_points; ++point) {
    const double feather = shape.feather.At(frame) + Reach(topology, outline, point, true);
    amounts[point] = feather < 1 ? 1 : 0;
  }
  ShapeKey best;
  double loss = std::numeric_limits<double>::infinity();
  for (int attempt = 0; attempt <= kWidenings && loss > kCollapse; ++attempt) {
    Outline moved = Inset(topology, outline, amounts, size);
    const Fill fill = BlenderFill(topology, moved);
    if (attempt == 0 || fill.loss <= kCollapse) {
      loss = fill.loss;
      best = {frame, std::move(moved)};
    }
    const std::vector<double> before = amounts;
    for (const int segment : fill.crossed_segments) {
      for (const int point : {segment, (segment + 1) % topology.num_points}) {
        amounts[point] = before[point] - 0.5;
      }
    }
  }
  whole = whole && loss <= kNotableLoss;
  return best;
}

}  // namespace

bool AdaptKeysToBlender(Shape& shape, Size size) {
  MakeClockwise(shape);
  bool whole = true;
  std::vector<ShapeKey> keys;
  for (const ShapeKey& key : shape.keys) {
    ShapeKey adapted = Adapt(shape, key.frame, size, whole);
    const int first = keys.empty() ? key.frame : keys.back().frame + 1;
    // The frames between two good keys may cross over too, and are then all keyed.
    const std::array<ShapeKey, 2> ends = {keys.empty() ? adapted : keys.back(), adapted};
    bool crosses = false;
    const int step = 1 + (key.frame - first) / kMostTries;
    for (int frame = first; frame < key.frame && !crosses; frame += step) {
      crosses =
          BlenderFill(shape.topology, Interpolate(shape.topology, ends, frame)).loss > kCollapse;
    }
    for (int frame = first; frame < key.frame && crosses; ++frame) {
      keys.push_back(Adapt(shape, frame, size, whole));
    }
    keys.push_back(std::move(adapted));
  }
  shape.keys = std::move(keys);
  return whole;
}

}  // namespace rotofold
