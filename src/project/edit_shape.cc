#include "project/edit_shape.h"

#include <ranges>

#include "base/error.h"
#include "project/evaluate.h"
#include "project/gaps.h"
#include "spline/insert_point.h"

namespace rotofold {
namespace {

void CheckUnlocked(const Shape& shape, int frame) {
  if (IsLocked(shape, frame)) throw Error("\"{}\" is locked on frame {}", shape.name, frame);
}

template <typename Change>
void ChangeSolvedFrames(Shape& shape, const Change& change) {
  for (SolvedGap& gap : shape.solution) {
    std::vector<SolvedFrame> frames = *gap.frames;
    for (SolvedFrame& frame : frames) change(frame);
    gap.frames = std::move(frames);
  }
}

template <typename T>
void EraseEntries(std::vector<T>& values, int point, int per_point) {
  if (values.empty()) return;
  values.erase(values.begin() + point * per_point, values.begin() + (point + 1) * per_point);
}

// The two segments that met at the point become one, of their joint length.
void RemoveKnot(Topology& topology, int point) {
  std::vector<double>& intervals = topology.knot_intervals;
  if (intervals.empty()) return;
  const int count = topology.NumSegments();
  if (topology.closed || (point > 0 && point < count)) {
    intervals[(point + count - 1) % count] += intervals[point];
  }
  intervals.erase(intervals.begin() + std::min(point, count - 1));
}

}  // namespace

FrameRange ReachOfKey(const Shape& shape, int frame, FrameRange lifetime) {
  const auto from = std::ranges::lower_bound(shape.keys, frame, {}, &ShapeKey::frame);
  const auto to = std::ranges::upper_bound(shape.keys, frame, {}, &ShapeKey::frame);
  return Intersection({from == shape.keys.begin() ? lifetime.first : from[-1].frame,
                       to == shape.keys.end() ? lifetime.last : to->frame},
                      lifetime);
}

Shape SetKey(Shape shape, int frame, Outline outline) {
  CheckUnlocked(shape, frame);
  auto key = std::ranges::lower_bound(shape.keys, frame, {}, &ShapeKey::frame);
  if (key == shape.keys.end() || key->frame != frame) {
    ShapeKey added = {frame};
    if (key != shape.keys.begin()) added.interpolation = key[-1].interpolation;
    key = shape.keys.insert(key, std::move(added));
  }
  key->value = std::move(outline);
  return shape;
}

Shape RemoveKey(Shape shape, int frame) {
  CheckUnlocked(shape, frame);
  std::erase_if(shape.keys, [&](const ShapeKey& key) { return key.frame == frame; });
  if (shape.keys.empty()) throw Error("\"{}\" needs its only key", shape.name);
  return shape;
}

Shape MoveKey(Shape shape, int from, int to) {
  if (from == to) return shape;
  CheckUnlocked(shape, from);
  CheckUnlocked(shape, to);
  if (FindKey(shape, to)) throw Error("\"{}\" has a key on frame {} already", shape.name, to);
  for (ShapeKey& key : shape.keys) {
    if (key.frame == from) key.frame = to;
  }
  std::ranges::sort(shape.keys, {}, &ShapeKey::frame);
  return shape;
}

Shape RippleKey(Shape shape, int frame, const Outline& outline, FrameRange range) {
  const Outline before = OutlineAt(shape, frame);
  for (ShapeKey& key : shape.keys) {
    if (range.Contains(key.frame) && !IsLocked(shape, key.frame)) {
      key.value = AddChange(std::move(key.value), before, outline);
    }
  }
  return SetKey(std::move(shape), frame, outline);
}

Shape InsertPoint(Shape shape, CurvePlace place) {
  const Topology before = shape.topology;
  shape.topology = InsertPoint(before, place);
  for (ShapeKey& key : shape.keys) key.value = InsertPoint(before, key.value, place);
  ChangeSolvedFrames(shape, [&](SolvedFrame& frame) {
    frame.outline = InsertPoint(before, frame.outline, place);
    std::vector<double>& doubt = frame.doubt;
    if (doubt.empty()) return;
    const double next = doubt[(place.segment + 1) % before.num_points];
    doubt.insert(doubt.begin() + place.segment + 1, std::lerp(doubt[place.segment], next, place.t));
  });
  return shape;
}

int FewestPoints(bool closed) { return closed ? 3 : 2; }

Shape RemovePoints(Shape shape, const PointSet& points) {
  Topology& topology = shape.topology;
  if (topology.num_points - std::ssize(points) < FewestPoints(topology.closed)) {
    throw Error("\"{}\" needs at least {} points", shape.name, FewestPoints(topology.closed));
  }
  const auto remove_from = [&](Outline& outline) {
    for (const int point : std::views::reverse(points)) {
      EraseEntries(outline.controls, point, topology.ControlsPerPoint());
      EraseEntries(outline.feather, point, topology.ControlsPerPoint());
      EraseEntries(outline.widths, point, 1);
    }
  };
  for (ShapeKey& key : shape.keys) remove_from(key.value);
  ChangeSolvedFrames(shape, [&](SolvedFrame& frame) {
    remove_from(frame.outline);
    for (const int point : std::views::reverse(points)) EraseEntries(frame.doubt, point, 1);
  });
  for (const int point : std::views::reverse(points)) {
    RemoveKnot(topology, point);
    --topology.num_points;
  }
  return shape;
}

Shape SetRangeLocked(Shape shape, FrameRange range, bool locked) {
  if (locked && shape.solution.empty()) {
    throw Error("\"{}\" has no solved frames to lock; solve it first", shape.name);
  }
  std::vector<FrameRange> pieces;
  for (const FrameRange old : shape.locked_ranges) {
    pieces.push_back({old.first, std::min(old.last, range.first - 1)});
    pieces.push_back({std::max(old.first, range.last + 1), old.last});
  }
  if (locked) pieces.push_back(range);
  std::erase_if(pieces, [](FrameRange piece) { return piece.empty(); });
  std::ranges::sort(pieces, {}, &FrameRange::first);
  std::vector<FrameRange>& ranges = shape.locked_ranges;
  ranges.clear();
  for (const FrameRange piece : pieces) {
    if (ranges.empty() || ranges.back().last + 1 < piece.first) ranges.push_back(piece);
    ranges.back().last = std::max(ranges.back().last, piece.last);
  }
  return shape;
}

Shape MarkStale(Shape shape) {
  for (SolvedGap& gap : shape.solution) gap.inputs = 0;
  return shape;
}

bool SolveAlike(const Shape& a, const Shape& b) {
  return a.keys == b.keys && a.topology == b.topology && a.settings == b.settings &&
         a.transform == b.transform && a.layer == b.layer && a.first_frame == b.first_frame &&
         a.last_frame == b.last_frame && a.locked_ranges == b.locked_ranges &&
         a.solution == b.solution;
}

}  // namespace rotofold
