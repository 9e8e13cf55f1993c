#include "engine/lift.h"

#include <algorithm>
#include <array>

#include "base/file.h"
#include "cli/lift_request.h"
#include "cli/names.h"
#include "cli/values.h"
#include "engine/lift_files.h"
#include "engine/messages.h"
#include "engine/solve.h"
#include "lift/csv.h"
#include "lift/model_file.h"
#include "project/evaluate.h"
#include "project/file.h"
#include "project/gaps.h"

namespace rotofold {
namespace {

// A saved model may leave out this share of the shapes' squared size: a thousandth of the size.
constexpr double kLostInModel = 1e-6;
constexpr int kMaxModelModes = 30;

lift::Options ReadOptions(const LiftRequest& request) {
  lift::Options options = request.options;
  if (!request.intrinsics.empty()) options.lens = lift::ReadLens(request.intrinsics);
  if (!request.model.empty()) options.space = lift::LoadShapeSpace(request.model);
  if (!request.reference.empty()) options.reference = lift::ReadShapes(request.reference);
  if (!request.examples.empty()) options.examples = lift::ReadShapes(request.examples);
  return options;
}

const Shape& ChosenShape(const Project& project, const std::string& name) {
  const std::vector<Id> ids = name.empty() ? AllShapes(project) : ShapesNamed(project, {&name, 1});
  if (ids.size() == 1) return *FindShape(project, ids[0]);
  throw Error("{} could be lifted; name one with --shape, as NAME or #ID: {}",
              Counted(std::ssize(ids), "shape"), ListShapes(project));
}

class LiftCommand : public Command {
 public:
  std::vector<Argument> Arguments() override { return request_.Arguments(); }

  void Run(const CommandContext& context) override {
    request_.Check();
    if (request_.IsProject()) source_ = LoadShot(request_.input);
    request_.CheckOutputs(source_.project);
    options_ = ReadOptions(request_);
    if (!request_.IsProject()) tracks_ = lift::ReadTracks(request_.input);
    NamingFile(request_.input, [&] {
      if (request_.IsProject()) TrackChosenShape(context.progress);
      result_ = Lift(tracks_, options_, context.progress);
      if (!request_.solve_again.empty()) SolveAgain(context);
    });
    Write();
    Report();
  }

 private:
  void TrackChosenShape(Progress& progress) {
    const auto& [project, shot] = source_;
    const Shape& shape = ChosenShape(project, request_.shape);
    const FrameRange frames = request_.frames.empty() ? shot.frames : ParseFrames(request_.frames);
    if (shape.solution.empty() && !Gaps(shape, shot.frames).empty()) {
      notes_.emplace_back(
          "the shape is not solved, so its keys are interpolated; run rotofold solve first for a "
          "better result");
    }
    // Pixels that are not square would be taken for a turn.
    if (request_.intrinsics.empty()) options_.lens.aspect = shot.pixel_aspect;
    tracks_ = TrackShape(project, shot, shape, frames, progress);
  }

  void SolveAgain(const CommandContext& context) {
    auto& [project, shot] = source_;
    const Shape& shape = ChosenShape(project, request_.shape);
    const SolveOptions options = {
        .device = context.device,
        .observations = ReprojectedObservations(tracks_, shape, context.progress)};
    project = SolveProject(project, shot, std::array{shape.id}, options, context.progress);
  }

  void Write() const {
    Shot shot = source_.shot;
    shot.frame_rate = request_.frame_rate.value_or(shot.frame_rate);
    WriteLifted(result_, shot, request_.out);
    if (!request_.gltf.empty()) WriteLifted(result_, shot, request_.gltf);
    if (!request_.save_model.empty()) {
      SaveShapeSpace(LearnShapeSpace(result_.shapes, kMaxModelModes, kLostInModel),
                     request_.save_model);
    }
    if (!request_.plot.empty()) PlotLift(result_, request_.plot);
    if (!request_.save_tracks.empty()) WriteFile(request_.save_tracks, ToCsv(tracks_));
    if (!request_.solve_again.empty()) SaveProject(source_.project, request_.solve_again);
  }

  void Report() {
    if (!result_.doubt.empty()) notes_.push_back(result_.doubt);
    if (options_.lens.perspective() && !result_.lens.perspective()) {
      notes_.push_back(request_.method_name +
                       " has a weak-perspective camera, and did not use the intrinsics");
    }
    const std::vector<int>& points = result_.shapes.points;
    const auto gap = std::ranges::adjacent_find(points, [](int a, int b) { return a + 1 != b; });
    if (gap != points.end()) {
      notes_.push_back(
          fmt::format("point {} is never seen, so the result leaves it out, like any other number "
                      "without a row",
                      *gap + 1));
    }
    PrintNotes(notes_);
    fmt::print("Lifted {} on {} ({}, {}, reprojection error {:.3g} px): {}\n",
               Counted(std::ssize(points), "point"), Counted(tracks_.num_frames(), "frame"),
               request_.method_name, Counted(result_.modes, "mode"),
               ReprojectionError(result_, WithPoints(tracks_, points, "the result")),
               request_.out.string());
  }

  LiftRequest request_;
  lift::Options options_;
  LoadedShot source_;
  lift::Tracks tracks_;
  lift::Reconstruction result_;
  std::vector<std::string> notes_;
};

const Registration<LiftCommand> kLift("lift",
                                      "Recover deforming 3D shapes and a camera from 2D tracks",
                                      "shot.json --shape head --out head.glb --plot head.png");

}  // namespace
}  // namespace rotofold
