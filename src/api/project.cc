#include "api/boundary.h"
#include "engine/import.h"
#include "engine/output_guard.h"
#include "project/edit_project.h"
#include "project/edit_shape.h"
#include "project/evaluate.h"
#include "project/file.h"
#include "project/gaps.h"
#include "project/validate.h"
#include "spline/curve.h"

// A project's life and its edits.

namespace rotofold::v0 {
namespace {

namespace fs = std::filesystem;

LoadedShot Opened(engine::Project project) {
  Validate(project);
  Shot shot = OpenShot(project);
  return {std::move(project), std::move(shot)};
}

// Without footage or a frame range, a shot spans its keys.
void FollowKeys(LoadedShot& state) {
  if (!state.shot.plate && !state.project.frames) state.shot = MakeShot(state.project, nullptr);
}

Shape& EditableShape(engine::Project& project, ShapeId id) {
  const Shape& shape = GetShape(project, id);
  RefuseIfLocked(project, shape);
  return *FindShape(project, shape.id);
}

std::vector<Vec2> Controls(const Spline& spline) {
  std::vector<Vec2> controls;
  for (const auto& [position, in, out] : spline) {
    controls.insert(controls.end(), {ToEngine(position), ToEngine(in), ToEngine(out)});
  }
  return controls;
}

// Checks the key as the only one in a project, so that an edit costs the same in a large one.
void CheckKey(const LoadedShot& state, const Shape& shape, const ShapeKey& key) {
  const auto [first, last] = state.shot.frames;
  engine::Project alone = {
      .size = state.shot.size,
      .shapes = {{.name = shape.name, .topology = shape.topology, .keys = {key}}}};
  if (first <= last) alone.frames = {std::min(first, key.frame), std::max(last, key.frame)};
  try {
    Validate(alone);
  } catch (const engine::Error& error) {
    const std::string_view place_and_cause = error.what();
    throw engine::Error("shape \"{}\", frame {}{}", shape.name, key.frame,
                        place_and_cause.substr(place_and_cause.find(':')));
  }
  MakeShot(alone, state.shot.plate);
}

}  // namespace

const Shape& GetShape(const engine::Project& project, ShapeId shape) {
  const Shape* found = FindShape(project, ToEngine(shape));
  if (!found) throw engine::Error("there is no shape with the id {}", ToEngine(shape));
  return *found;
}

Project::Project(std::unique_ptr<State> state) : state_(std::move(state)) {}
Project::Project(const Project& other) : state_(std::make_unique<State>(*other.state_)) {}
Project& Project::operator=(const Project& other) { return *this = Project(other); }
Project::Project(Project&& other) noexcept = default;
Project& Project::operator=(Project&& other) noexcept = default;
Project::~Project() = default;

Project Project::Open(const fs::path& file) {
  return Translated(
      [&] { return Project(std::make_unique<State>(State{LoadShot(file), fs::absolute(file)})); });
}

Project Project::FromFootage(const fs::path& footage) {
  return Translated(
      [&] { return Project(std::make_unique<State>(Opened({.plate = fs::absolute(footage)}))); });
}

Project Project::FromSplines(const fs::path& file, Notes* notes) {
  return Translated([&] {
    Imported imported = ImportFile(file);
    if (notes) *notes = std::move(imported.notes);
    return Project(std::make_unique<State>(Opened(std::move(imported.project))));
  });
}

Project Project::Blank(Size size, FrameRange frames) {
  return Translated([&] {
    return Project(std::make_unique<State>(
        Opened({.size = {{size.width, size.height}}, .frames = {{frames.first, frames.last}}})));
  });
}

void Project::Save(const fs::path& file) const {
  Translated([&] {
    OutputGuard(state_->project).Check(file);
    CheckProjectName(file);
    SaveProject(state_->project, file);
  });
}

Size Project::size() const { return {state_->shot.size.width, state_->shot.size.height}; }

FrameRange Project::frames() const { return {state_->shot.frames.first, state_->shot.frames.last}; }

std::vector<ShapeInfo> Project::Shapes() const {
  std::vector<ShapeInfo> shapes;
  for (const Shape& shape : state_->project.shapes) {
    const auto [first, last] = Lifetime(shape, state_->shot.frames);
    shapes.push_back({ShapeId{shape.id}, shape.name, shape.topology.closed, {first, last}});
    for (const ShapeKey& key : shape.keys) shapes.back().keys.push_back(key.frame);
  }
  return shapes;
}

ShapeId Project::AddShape(const std::string& name, int frame, const Spline& spline, bool closed) {
  return Translated([&] {
    Shape shape = {.name = name,
                   .topology = {.closed = closed, .num_points = static_cast<int>(spline.size())},
                   .keys = {{frame, {Controls(spline)}}}};
    CheckKey(*state_, shape, shape.keys.front());
    state_->project = engine::AddShape(std::move(state_->project), std::move(shape));
    FollowKeys(*state_);
    return ShapeId{state_->project.shapes.back().id};
  });
}

void Project::RemoveShape(ShapeId shape) {
  Translated([&] {
    const Id id = EditableShape(state_->project, shape).id;
    state_->project = RemoveItems(std::move(state_->project), std::array{id});
    FollowKeys(*state_);
  });
}

void Project::SetKey(ShapeId shape, int frame, const Spline& spline) {
  Translated([&] {
    Shape& keyed = EditableShape(state_->project, shape);
    if (keyed.topology.basis != Basis::kBezier) {
      throw engine::Error("\"{}\" is a B-spline, and cannot take a Bezier key", keyed.name);
    }
    Outline outline = OutlineAt(keyed, frame);
    outline.controls =
        Transformed({Controls(spline)}, WorldTransform(state_->project, keyed, frame).Inverse())
            .controls;
    CheckKey(*state_, keyed, {frame, outline});
    keyed = engine::SetKey(keyed, frame, std::move(outline));
    FollowKeys(*state_);
  });
}

void Project::RemoveKey(ShapeId shape, int frame) {
  Translated([&] {
    Shape& keyed = EditableShape(state_->project, shape);
    keyed = engine::RemoveKey(keyed, frame);
    FollowKeys(*state_);
  });
}

Spline Project::SplineAt(ShapeId shape, int frame) const {
  return Translated([&] {
    const Shape& read = GetShape(state_->project, shape);
    CheckFresh(state_->project, read, state_->shot.frames, {frame, frame});
    const std::vector<Vec2> controls =
        ToBezier(read.topology, WorldOutline(state_->project, read, frame).controls);
    const auto point = [&](size_t i) { return Point{controls[i].x, controls[i].y}; };
    Spline spline;
    for (size_t i = 0; i < controls.size(); i += 3) {
      spline.push_back({point(i + kPosition), point(i + kInHandle), point(i + kOutHandle)});
    }
    return spline;
  });
}

Notes Project::Import(const fs::path& file, const ImportOptions& options) {
  return Translated([&] {
    engine::ImportOptions settings = ImportOptionsFor(state_->shot, ImportFormatOf(file));
    settings.frame_offset = options.frame_offset.value_or(settings.frame_offset);
    settings.keep_in_betweens = !options.keys_only;
    Imported imported = ImportFile(file, settings);
    engine::Project joined = state_->project;
    AddImported(joined, imported.project);
    Validate(joined);
    state_->shot = MakeShot(joined, state_->shot.plate);
    state_->project = std::move(joined);
    return std::move(imported.notes);
  });
}

}  // namespace rotofold::v0
