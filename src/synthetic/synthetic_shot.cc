#include "synthetic/synthetic_shot.h"

#include "base/error.h"
#include "plate/image_file.h"
#include "project/evaluate.h"
#include "spline/curve.h"
#include "synthetic/figure.h"
#include "synthetic/painter.h"

namespace rotofold {
namespace {

constexpr int kMaxFrames = 100'000;
constexpr double kMaxSpeed = 100;

void Validate(const SyntheticOptions& options) {
  const auto require = [](double value, double least, double most, std::string_view name) {
    if (value >= least && value <= most) return;
    throw Error("a generated shot takes {} from {} to {}, not {}", name, least, most, value);
  };
  CheckImageSize(options.size, "a generated shot");
  require(options.frames, 1, kMaxFrames, "frames");
  require(options.grain, 0, 1, "grain");
  require(options.shutter, 0, 360, "a shutter");
  require(options.speed, 0, kMaxSpeed, "a speed");
  if (options.hidden.empty()) return;
  require(options.hidden.first, 0, options.frames - 1, "hidden frames");
  require(options.hidden.last, 0, options.frames - 1, "hidden frames");
}

// Whole columns of pixels, wide enough for wherever the part goes during the hidden frames.
PixelRect BarOver(const Part& part, const SyntheticOptions& options) {
  Box swept;
  for (int frame = options.hidden.first; frame <= options.hidden.last; ++frame) {
    const Outline outline = PosedOutline(part, Posture(options, frame));
    for (const Vec2 point : Flatten(part.topology, outline.controls, 0.1)) swept.Extend(point);
  }
  const PixelRect rect = PixelsAround(swept, 0.02 * options.size.height, options.size);
  return {rect.x, 0, rect.width, options.size.height};
}

Shape OccluderFor(PixelRect bar, FrameRange frames, Id id) {
  Outline outline;
  for (const auto& [x, y] : {std::pair{bar.x, bar.y},
                             {bar.right(), bar.y},
                             {bar.right(), bar.bottom()},
                             {bar.x, bar.bottom()}}) {
    outline.controls.insert(outline.controls.end(), 3, {1.0 * x, 1.0 * y});
  }
  return {.id = id,
          .name = "bar",
          .topology = {.num_points = 4},
          .keys = {{frames.first, outline}},
          .blend = BlendMode::kSubtract,
          .first_frame = frames.first,
          .last_frame = frames.last};
}

Project Truth(const SyntheticOptions& options) {
  const std::vector<Part> parts = FigureParts(options.style);
  Project project = {.size = options.size};
  for (const Part& part : parts) {
    Shape& shape = project.shapes.emplace_back(Shape{.name = part.name, .topology = part.topology});
    shape.color = part.color;
    if (part.kind == PartKind::kHair) shape.width = {HairWidth(options.size)};
    if (part.kind == PartKind::kGarbage) shape.blend = BlendMode::kIntersect;
  }
  for (int frame = 0; frame < options.frames; ++frame) {
    const Posture pose(options, frame);
    for (size_t i = 0; i < parts.size(); ++i) {
      project.shapes[i].keys.push_back({frame, PosedOutline(parts[i], pose)});
    }
  }
  AssignIds(project);
  return project;
}

}  // namespace

SyntheticShot MakeSyntheticShot(const SyntheticOptions& options) {
  Validate(options);
  const PixelRect bar = options.hidden.empty() ? PixelRect{} : BarOver(TailTip(), options);
  SyntheticShot shot = {MakePainter(options, bar), Truth(options)};
  if (!options.hidden.empty()) shot.occluder = OccluderFor(bar, options.hidden, NextId(shot.truth));
  return shot;
}

Project KeepEveryNthKey(Project project, int interval) {
  if (interval < 1) throw Error("keys cannot be {} frames apart", interval);
  for (Shape& shape : project.shapes) {
    std::vector<ShapeKey> kept;
    for (size_t i = 0; i < shape.keys.size(); ++i) {
      if (i % interval == 0 || i + 1 == shape.keys.size()) kept.push_back(std::move(shape.keys[i]));
    }
    shape.keys = std::move(kept);
  }
  return project;
}

}  // namespace rotofold
