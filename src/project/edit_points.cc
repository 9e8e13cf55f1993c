#include "project/edit_points.h"

#include "spline/curve.h"

namespace rotofold {
namespace {

std::vector<int> ControlsOf(const Topology& topology, const PointSet& points) {
  std::vector<int> controls;
  for (const int point : points) {
    for (int i = 0; i < topology.ControlsPerPoint(); ++i) {
      controls.push_back(PositionControl(topology, point) + i);
    }
  }
  return controls;
}

// The end of an open curve is its own neighbour.
Vec2 Neighbour(const Topology& topology, const Outline& outline, int point, int step) {
  const int count = topology.num_points;
  const int other =
      topology.closed ? (point + step + count) % count : std::clamp(point + step, 0, count - 1);
  return outline.controls[PositionControl(topology, other)];
}

Vec2 FeatherOf(const Outline& outline, size_t control) {
  return outline.feather.empty() ? Vec2{} : outline.feather[control];
}

double WidthOf(const Outline& outline, size_t point) {
  return outline.widths.empty() ? 1 : outline.widths[point];
}

}  // namespace

PointSet AllPoints(const Topology& topology) {
  PointSet points;
  for (int point = 0; point < topology.num_points; ++point) points.insert(points.end(), point);
  return points;
}

Outline TransformPoints(const Topology& topology, const Outline& outline, const PointSet& points,
                        const Homography& transform) {
  return CopyPoints(topology, outline, points, Transformed(outline, transform));
}

Outline MoveHandle(Outline outline, int control, Vec2 target, bool break_tangent) {
  // About three degrees: solved and imported tangents are never exactly straight.
  constexpr double kSmoothCosine = -0.9986;
  const int base = control - control % 3;
  const Vec2 position = outline.controls[base];
  Vec2& handle = outline.controls[control];
  Vec2& other = outline.controls[base + (control - base == kInHandle ? kOutHandle : kInHandle)];
  const bool smooth =
      Dot(Normalized(handle - position), Normalized(other - position)) < kSmoothCosine;
  handle = target;
  if (smooth && !break_tangent && target != position) {
    other = position - Length(other - position) * Normalized(target - position);
  }
  return outline;
}

Outline SmoothPoints(const Topology& topology, Outline outline, const PointSet& points) {
  for (const int point : points) {
    const Vec2 position = outline.controls[3 * point];
    const Vec2 previous = Neighbour(topology, outline, point, -1);
    const Vec2 next = Neighbour(topology, outline, point, 1);
    const Vec2 direction = Normalized(next - previous);
    outline.controls[3 * point + kInHandle] =
        position - Length(position - previous) / 3 * direction;
    outline.controls[3 * point + kOutHandle] = position + Length(next - position) / 3 * direction;
  }
  return outline;
}

Outline CuspPoints(Outline outline, const PointSet& points) {
  for (const int point : points) {
    for (const int handle : {kInHandle, kOutHandle}) {
      outline.controls[3 * point + handle] = outline.controls[3 * point];
    }
  }
  return outline;
}

Outline MoveFeather(const Topology& topology, Outline outline, const PointSet& points,
                    Vec2 offset) {
  outline.feather.resize(outline.controls.size());
  for (const int control : ControlsOf(topology, points)) outline.feather[control] += offset;
  return outline;
}

Outline GrowFeather(const Topology& topology, Outline outline, const PointSet& points,
                    double distance) {
  const bool clockwise = SignedArea(Flatten(topology, outline.controls, 1)) >= 0;
  for (const int point : points) {
    const Vec2 along = Normalized(Neighbour(topology, outline, point, 1) -
                                  Neighbour(topology, outline, point, -1));
    const Vec2 outward = (clockwise ? 1 : -1) * Vec2{along.y, -along.x};
    outline = MoveFeather(topology, std::move(outline), {point}, distance * outward);
  }
  return outline;
}

Outline ResetFeather(const Topology& topology, Outline outline, const PointSet& points) {
  if (outline.feather.empty()) return outline;
  for (const int control : ControlsOf(topology, points)) outline.feather[control] = {};
  if (std::ranges::count(outline.feather, Vec2{}) == std::ssize(outline.feather)) {
    outline.feather.clear();
  }
  return outline;
}

Outline ScaleWidths(const Topology& topology, Outline outline, const PointSet& points,
                    double factor) {
  outline.widths.resize(topology.num_points, 1);
  for (const int point : points) outline.widths[point] *= factor;
  return outline;
}

Outline CopyPoints(const Topology& topology, Outline outline, const PointSet& points,
                   const Outline& source) {
  if (!source.feather.empty()) outline.feather.resize(outline.controls.size());
  if (!source.widths.empty()) outline.widths.resize(topology.num_points, 1);
  for (const int control : ControlsOf(topology, points)) {
    outline.controls[control] = source.controls[control];
    if (!outline.feather.empty()) outline.feather[control] = FeatherOf(source, control);
  }
  if (!outline.widths.empty()) {
    for (const int point : points) outline.widths[point] = WidthOf(source, point);
  }
  return outline;
}

Outline AddChange(Outline outline, const Outline& before, const Outline& after) {
  for (size_t i = 0; i < outline.controls.size(); ++i) {
    outline.controls[i] += after.controls[i] - before.controls[i];
  }
  if (before.feather != after.feather) {
    outline.feather.resize(outline.controls.size());
    for (size_t i = 0; i < outline.feather.size(); ++i) {
      outline.feather[i] += FeatherOf(after, i) - FeatherOf(before, i);
    }
  }
  if (before.widths != after.widths) {
    outline.widths.resize(std::max(before.widths.size(), after.widths.size()), 1);
    for (size_t i = 0; i < outline.widths.size(); ++i) {
      outline.widths[i] = std::max(outline.widths[i] + WidthOf(after, i) - WidthOf(before, i), 0.0);
    }
  }
  return outline;
}

}  // namespace rotofold
