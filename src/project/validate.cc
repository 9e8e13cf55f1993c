#include "project/validate.h"

#include <unordered_map>
#include <unordered_set>

#include "base/error.h"
#include "project/evaluate.h"
#include "project/limits.h"

namespace rotofold {
namespace {

// A check's message starts with ": " or with the rest of its place, and each caller prefixes its
// own step, so that a valid project costs no text.
template <typename Check>
void At(std::string_view step, const Check& check) {
  try {
    check();
  } catch (const Error& error) {
    throw Error("{}{}", step, error.what());
  }
}

template <typename Items, typename Check>
void ForEach(std::string_view step, const Items& items, const Check& check) {
  for (size_t i = 0; i < items.size(); ++i) {
    try {
      check(items[i]);
    } catch (const Error& error) {
      throw Error("{}[{}]{}", step, i, error.what());
    }
  }
}

void CheckRange(std::string_view step, double value, double low, double high) {
  if (!(low <= value && value <= high)) {
    throw Error("{}: {} is outside the range {} to {}", step, value, low, high);
  }
}

void CheckFrame(std::string_view step, int frame) {
  CheckRange(step, frame, -kMaxFrameNumber, kMaxFrameNumber);
}

void CheckFrames(std::string_view step, FrameRange frames) {
  CheckFrame(step, frames.first);
  CheckFrame(step, frames.last);
  if (frames.empty()) throw Error("{}: {} comes after {}", step, frames.first, frames.last);
  if (frames.size() > kMaxFrameSpan) {
    throw Error("{}: {} frames is over the limit of {}", step, frames.size(), kMaxFrameSpan);
  }
}

template <typename T, typename Check>
void CheckKeys(const std::vector<Key<T>>& keys, const Check& check_value) {
  std::optional<int> previous;
  ForEach(".keys", keys, [&](const Key<T>& key) {
    CheckFrame(".frame", key.frame);
    if (previous == key.frame) throw Error(": a second key on frame {}", key.frame);
    if (previous > key.frame) throw Error(": frame {} follows {}", key.frame, *previous);
    previous = key.frame;
    check_value(key.value);
  });
  if (!keys.empty()) CheckFrames(".keys", {keys.front().frame, keys.back().frame});
}

void CheckNumber(std::string_view step, const Animated<double>& number, double low, double high) {
  CheckRange(step, number.constant, low, high);
  At(step, [&] { CheckKeys(number.keys, [&](double v) { CheckRange("", v, low, high); }); });
}

void CheckTransform(const Animated<Homography>& transform) {
  const auto check = [](const Homography& matrix) {
    for (const double element : matrix.m) CheckRange("", element, -1e12, 1e12);
    if (!IsInvertible(matrix)) throw Error(": the matrix is singular");
  };
  At(".transform", [&] {
    check(transform.constant);
    CheckKeys(transform.keys, check);
  });
}

void CheckCoordinates(std::string_view step, const Topology& topology,
                      const std::vector<Vec2>& controls) {
  if (std::ssize(controls) != topology.NumControls()) {
    throw Error("{}: has {} points, but the shape's first key has {}", step,
                controls.size() / topology.ControlsPerPoint(), topology.num_points);
  }
  for (size_t i = 0; i < controls.size(); ++i) {
    if (IsWithinReach(controls[i])) continue;
    throw Error("{}[{}]: ({}, {}) is not within {} pixels of the origin", step,
                i / topology.ControlsPerPoint(), controls[i].x, controls[i].y, kMaxCoordinate);
  }
}

// A list that is either empty or `count` long.
void CheckList(std::string_view step, const std::vector<double>& list, int count, double low) {
  if (!list.empty() && std::ssize(list) != count) {
    throw Error("{}: has {} numbers, but the shape needs {}", step, list.size(), count);
  }
  ForEach(step, list, [&](double value) { CheckRange("", value, low, kMaxCoordinate); });
}

void CheckOutline(const Topology& topology, const Outline& outline) {
  CheckCoordinates(".points", topology, outline.controls);
  if (!outline.feather.empty()) CheckCoordinates(".feather", topology, outline.feather);
  CheckList(".widths", outline.widths, topology.num_points, -kMaxCoordinate);
}

void CheckSolution(const Shape& shape) {
  std::optional<int> previous;
  ForEach(".solution", shape.solution, [&](const SolvedGap& gap) {
    CheckFrame(".first", gap.first);
    if (gap.frames->empty()) throw Error(": has no frames");
    CheckFrames(".frames", gap.Range());
    if (previous >= gap.first) throw Error(": frame {} is not after the gap before", gap.first);
    previous = gap.Range().last;
    ForEach(".frames", *gap.frames, [&](const SolvedFrame& frame) {
      CheckOutline(shape.topology, frame.outline);
      CheckList(".doubt", frame.doubt, shape.topology.num_points, 0);
    });
  });
}

void CheckShape(const Shape& shape) {
  const Topology& topology = shape.topology;
  if (shape.keys.empty()) throw Error(": has no keys");
  if (topology.num_points < 1 || topology.num_points > kMaxShapePoints) {
    throw Error(": has {} points, but a shape has 1 to {}", topology.num_points, kMaxShapePoints);
  }
  CheckList(".knot_intervals", topology.knot_intervals,
            topology.basis == Basis::kBSpline ? topology.NumSegments() : 0, kLeastKnotInterval);
  CheckKeys(shape.keys, [&](const Outline& outline) { CheckOutline(topology, outline); });
  CheckTransform(shape.transform);
  CheckNumber(".opacity", shape.opacity, 0, 1);
  CheckNumber(".value", shape.value, -kMaxCoordinate, kMaxCoordinate);
  CheckNumber(".feather", shape.feather, -kMaxImageSide, kMaxImageSide);
  CheckNumber(".width", shape.width, 0, kMaxImageSide);
  CheckRange(".falloff_exponent", shape.falloff.exponent, 0, 1000);
  if (shape.first_frame) CheckFrame(".first_frame", *shape.first_frame);
  if (shape.last_frame) CheckFrame(".last_frame", *shape.last_frame);
  ForEach(".color", shape.color, [](double channel) { CheckRange("", channel, 0, 1); });
  ForEach(".locked_ranges", shape.locked_ranges, [](FrameRange range) { CheckFrames("", range); });
  CheckSolution(shape);
}

void CheckShot(const Project& project) {
  if (project.size) {
    CheckRange("size", project.size->width, 1, kMaxImageSide);
    CheckRange("size", project.size->height, 1, kMaxImageSide);
  }
  if (project.frames) CheckFrames("frames", *project.frames);
  if (project.pixel_aspect) CheckRange("pixel_aspect", *project.pixel_aspect, 0.01, 100);
  if (project.frame_rate) CheckRange("frame_rate", *project.frame_rate, 0.001, 1e6);
}

void CheckCount(std::string_view what, size_t count, size_t limit) {
  if (count > limit) throw Error("{}: {} of them is over the limit of {}", what, count, limit);
}

}  // namespace

bool IsWithinReach(Vec2 point) {
  return std::abs(point.x) <= kMaxCoordinate && std::abs(point.y) <= kMaxCoordinate;
}

bool IsInvertible(const Homography& transform) {
  return std::ranges::all_of(transform.Inverse().m, [](double v) { return std::abs(v) < 1e18; });
}

void Validate(const Project& project) {
  CheckShot(project);
  CheckCount("layers", project.layers.size(), kMaxLayers);
  CheckCount("shapes", project.shapes.size(), kMaxShapes);
  std::unordered_set<Id> ids;
  const auto check_id = [&](Id id) {
    CheckRange(".id", static_cast<double>(id), 0, kMaxId);
    if (id != kNoId && !ids.insert(id).second) throw Error(".id: {} is used twice", id);
  };
  std::unordered_map<Id, Id> parents;
  for (const Layer& layer : project.layers) parents[layer.id] = layer.parent;
  const auto check_layer_id = [&](std::string_view step, Id id) {
    if (id != kNoId && !parents.contains(id)) throw Error("{}: no layer has the id {}", step, id);
  };
  ForEach("layers", project.layers, [&](const Layer& layer) {
    check_id(layer.id);
    check_layer_id(".parent", layer.parent);
    CheckTransform(layer.transform);
    CheckNumber(".opacity", layer.opacity, 0, 1);
  });
  ForEach("layers", project.layers, [&](const Layer& layer) {
    int depth = 1;
    for (Id id = layer.parent; id != kNoId; id = parents[id]) {
      if (id == layer.id) throw Error(".parent: the layer is inside itself");
      if (++depth > kMaxLayerDepth) {
        throw Error(".parent: layers form a cycle or nest over {} deep", kMaxLayerDepth);
      }
    }
  });
  ForEach("shapes", project.shapes, [&](const Shape& shape) {
    check_id(shape.id);
    check_layer_id(".layer", shape.layer);
    CheckShape(shape);
  });
  if (!project.shapes.empty()) CheckFrames("the keys of all shapes", KeySpan(project));
}

}  // namespace rotofold
