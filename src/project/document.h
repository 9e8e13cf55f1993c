#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/frame_range.h"
#include "base/shared.h"
#include "matte/style.h"
#include "solver/motion_model.h"
#include "spline/animation.h"

// The document: plain values, compared and copied whole. docs/project-format.md has the file form.

namespace rotofold {

// Names a shape or a layer for its whole life, through renaming and reordering.
using Id = std::int64_t;
inline constexpr Id kNoId = 0;

struct Layer {
  Id id = kNoId;
  std::string name;
  Id parent = kNoId;
  Animated<Homography> transform;  // From this layer's space to its parent's.
  Animated<double> opacity = {1};  // Multiplies that of each shape inside.
  bool visible = true;
  bool locked = false;

  bool operator==(const Layer&) const = default;
};

struct SolvedFrame {
  Outline outline;
  // For each point, how far the solver expects to be from the true outline, in pixels.
  std::vector<double> doubt;

  bool operator==(const SolvedFrame&) const = default;
};

// The solver's result for the frames between two keys, before the first, or after the last.
struct SolvedGap {
  int first = 0;
  Shared<std::vector<SolvedFrame>> frames;
  // A hash of what it was solved from. The gap is stale once the document gives another.
  std::uint64_t inputs = 0;

  FrameRange Range() const { return {first, first + static_cast<int>(frames->size()) - 1}; }
  bool operator==(const SolvedGap&) const = default;
};

enum class SolveMethod {
  kRotofold,      // Pose, manifold and local deformation.
  kRotoPlusPlus,  // Pose and manifold alone.
};

struct SolveSettings {
  SolveMethod method = SolveMethod::kRotofold;
  MotionModel motion = MotionModel::kAuto;
  bool use_edges = true;
  std::vector<Id> occluders;  // Shapes that pass in front of this one.
  // Mattes from a keyer or a segmenter; empty for none. Absolute here, relative in the file.
  std::filesystem::path guide;

  bool operator==(const SolveSettings&) const = default;
};

struct Shape {
  Id id = kNoId;
  std::string name;
  Id layer = kNoId;
  Topology topology;
  // The artist's keys, in rising order of frame. They and the solution are in the shape's own
  // space.
  std::vector<ShapeKey> keys;
  Animated<Homography> transform;  // From the shape's space to its layer's.

  BlendMode blend = BlendMode::kAdd;
  bool invert = false;
  Animated<double> opacity = {1};
  // What the shape paints. A shape of 0 that is added cuts a hole, as Nuke's black shapes do.
  Animated<double> value = {1};
  Animated<double> feather = {0};  // Pixels all round, outward if positive, on top of the points'.
  Falloff falloff;
  Animated<double> width = {4};  // Of an open stroke, in pixels.
  bool motion_blur = true;       // Whether a render with motion blur blurs this shape.

  // The lifetime. An end that is not set is the shot's.
  std::optional<int> first_frame;
  std::optional<int> last_frame;
  bool visible = true;
  bool locked = false;                        // Against editing.
  std::array<double, 3> color = {1, .8, .2};  // Of the outline on screen.

  SolveSettings settings;
  std::vector<SolvedGap> solution;        // In rising order; gaps do not overlap.
  std::vector<FrameRange> locked_ranges;  // Solved frames that no edit or solve may change.

  bool operator==(const Shape&) const = default;
};

struct Project {
  // A sequence or a movie; empty without footage. Absolute here, relative in the file.
  std::filesystem::path plate;
  std::string color_space;  // The plate's OpenColorIO name; empty to go by its files.
  // Where these are not set, they are the plate's. Without a plate, the shot spans its keys.
  std::optional<Size> size;
  std::optional<FrameRange> frames;
  std::optional<double> pixel_aspect;
  std::optional<double> frame_rate;

  std::vector<Layer> layers;
  std::vector<Shape> shapes;  // Composited in this order, so the last is on top.

  bool operator==(const Project&) const = default;
};

}  // namespace rotofold
