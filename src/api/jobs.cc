#include "api/boundary.h"
#include "engine/export.h"
#include "engine/render.h"
#include "engine/solve.h"
#include "engine/suggest.h"
#include "project/gaps.h"

// Solving a project, and what is made from the solution.

namespace rotofold::v0 {
namespace {

const char* DeviceName(Device device) {
  return device == Device::kCuda ? "cuda" : device == Device::kCpu ? "cpu" : "auto";
}

std::vector<Id> Ids(const engine::Project& project, const std::vector<ShapeId>& shapes) {
  std::vector<Id> ids;
  ids.reserve(shapes.size());
  for (const ShapeId shape : shapes) ids.push_back(GetShape(project, shape).id);
  return ids;
}

std::optional<engine::FrameRange> Frames(std::optional<FrameRange> frames) {
  if (!frames) return std::nullopt;
  if (frames->first > frames->last) {
    throw engine::Error("frames: {} comes after {}", frames->first, frames->last);
  }
  return engine::FrameRange{frames->first, frames->last};
}

engine::MatteOptions MatteSettings(const engine::Project& project, const MatteOptions& options) {
  const Shutter shutter = {options.shutter_angle, options.shutter_phase};
  if (!shutter.AnglesInRange()) {
    throw engine::Error("shutter_angle takes 0 to {0} degrees, and shutter_phase -{0} to {0}",
                        kWidestShutter);
  }
  if (shutter.phase && shutter.angle == 0)
    throw engine::Error("shutter_phase needs a shutter_angle");
  return {shutter, Ids(project, options.shapes), ParseDeviceChoice(DeviceName(options.device))};
}

}  // namespace

void Project::Solve(const SolveOptions& options, const Progress& progress) {
  Translated([&] {
    engine::Project& project = state_->project;
    project = SolveProject(project, state_->shot, Ids(project, options.shapes),
                           {.only_stale = options.only_stale, .device = DeviceName(options.device)},
                           Access::Counter(progress));
  });
}

std::vector<Suggestion> Project::SuggestKeys() const {
  return Translated([&] {
    const engine::Project& project = state_->project;
    const engine::FrameRange shot = state_->shot.frames;
    for (const Shape& shape : project.shapes) CheckFresh(project, shape, shot, shot);
    std::vector<Suggestion> suggestions;
    for (const engine::Suggestion& each : engine::SuggestKeys(project)) {
      suggestions.push_back({ShapeId{each.shape}, each.frame, each.doubt, each.benefit});
    }
    return suggestions;
  });
}

Matte Project::RenderMatte(int frame, const MatteOptions& options) const {
  return Translated([&] {
    const engine::MatteOptions settings = MatteSettings(state_->project, options);
    RenderableFrames(state_->project, state_->shot, {{frame, frame}}, settings);
    return Matte{size(),
                 engine::RenderMatte(state_->project, state_->shot, frame, settings).values};
  });
}

void Project::RenderFiles(const std::filesystem::path& output, const RenderOptions& options,
                          const Progress& progress) const {
  Translated([&] {
    engine::RenderFiles(state_->project, state_->shot,
                        {.output = output,
                         .frames = Frames(options.frames),
                         .bits = options.sixteen_bit ? 16 : 8,
                         .matte = MatteSettings(state_->project, options.matte),
                         .project_file = state_->file},
                        Access::Counter(progress));
  });
}

Notes Project::Export(const std::filesystem::path& file, const ExportOptions& options,
                      const Progress& progress) const {
  const double tolerance = options.tolerance.value_or(1);
  if (!(tolerance > 0 && std::isfinite(tolerance)))
    throw Error("the tolerance must be finite and above 0");
  return Translated([&] {
    return ExportFile(state_->project, state_->shot, file,
                      {.tolerance = options.tolerance,
                       .every_frame = options.every_frame,
                       .frames = Frames(options.frames),
                       .frame_offset = options.frame_offset.value_or(
                           HostFrameOffset(state_->shot, ExportFormatOf(file))),
                       .shapes = Ids(state_->project, options.shapes)},
                      Access::Counter(progress), state_->file)
        .notes;
  });
}

}  // namespace rotofold::v0
