#include "engine/lift.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/file.h"
#include "cli/command.h"
#include "cli/values.h"
#include "engine/lift_files.h"
#include "engine/output_guard.h"
#include "engine/solve.h"
#include "lift/csv.h"
#include "lift/model_file.h"
#include "plate/movie.h"
#include "project/file.h"
#include "project/gaps.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;
using lift::Method;

constexpr std::array<std::pair<const char*, Method>, 7> kMethods = {{
    {"procrustean", Method::kProcrustean},
    {"ppca", Method::kPpca},
    {"ppca-dynamics", Method::kPpcaDynamics},
    {"coarse-to-fine", Method::kCoarseToFine},
    {"rigid", Method::kRigid},
    {"known-space", Method::kKnownSpace},
    {"reference", Method::kReference},
}};

// A saved model may leave out this share of the shapes' squared size: a thousandth of the size.
constexpr double kLostInModel = 1e-6;
constexpr int kMaxModelModes = 30;

bool IsGltf(const fs::path& path) {
  return ExtensionOf(path) == ".gltf" || ExtensionOf(path) == ".glb";
}

class LiftCommand : public Command {
 public:
  std::vector<Argument> Arguments() override {
    std::vector<std::string> methods;
    methods.reserve(kMethods.size());
    for (const auto& [name, method] : kMethods) methods.emplace_back(name);
    return {
        {"TRACKS", "A CSV with the columns frame,point,x,y, or a solved project (.json)", &input_,
         true},
        {"--out", "The shapes: frame,point,x,y,z (.csv), or animated glTF (.gltf, .glb)", &out_,
         true},
        {"--method", "How to find depth (default: procrustean)", &method_, false, methods},
        {"--modes",
         "Ways of deforming, for ppca, coarse-to-fine or a saved model (default: chosen)",
         &options_.modes},
        {"--intrinsics", "A CSV of fx,fy,cx,cy, for full perspective", &intrinsics_},
        {"--fixed-cameras", "Have coarse-to-fine keep the rigid solution's cameras",
         &fixed_cameras_},
        {"--model", "Fit this saved shape space to each frame", &model_},
        {"--reference", "Bend this 3D shape, a CSV of point,x,y,z, to each frame", &reference_},
        {"--examples", "Shapes that show how the reference deforms, the first at rest", &examples_},
        {"--save-model", "Also save the shape space (.json)", &save_model_},
        {"--gltf", "Also write animated glTF with its camera (.gltf, .glb)", &gltf_},
        {"--plot", "Also draw some frames from three sides (.png)", &plot_},
        {"--fps", "Frames a second, for glTF (default: the project's, or 24)", &frame_rate_},
        {"--shape", "The project's shape to lift, by name or as #ID, if it has several", &shape_},
        {"--frames", "Only these frames of the project, as A-B", &frames_},
        {"--save-tracks", "Also save the points followed in the project (.csv)", &save_tracks_},
        {"--solve-again",
         "Also solve the shape with its 3D model as more evidence, into this project",
         &solve_again_},
    };
  }

  void Run(const CommandContext& context) override {
    CheckUsage();
    if (IsProject()) source_ = LoadShot(input_);
    OutputGuard(source_.project, {input_, intrinsics_, model_, reference_, examples_})
        .CheckEach({out_, save_model_, gltf_, plot_, save_tracks_, solve_again_});
    if (!intrinsics_.empty()) options_.lens = lift::ReadLens(intrinsics_);
    if (!model_.empty()) options_.space = lift::LoadShapeSpace(model_);
    if (!reference_.empty()) options_.reference = lift::ReadShapes(reference_);
    if (!examples_.empty()) options_.examples = lift::ReadShapes(examples_);
    options_.refine_cameras = !fixed_cameras_;

    lift::Tracks tracks = IsProject() ? lift::Tracks() : lift::ReadTracks(input_);
    lift::Reconstruction result;
    std::optional<Project> solved;
    try {
      if (IsProject()) tracks = TrackChosenShape(context.progress);
      result = Lift(tracks, options_, context.progress);
      if (!solve_again_.empty()) solved = SolveAgain(tracks, context);
    } catch (const Error& error) {
      throw Error("{}: {}", input_.string(), error.what());
    }
    Write(result);
    if (!save_tracks_.empty()) WriteFile(save_tracks_, ToCsv(tracks));
    if (solved) SaveProject(*solved, solve_again_);
    Report(tracks, result);
  }

 private:
  bool IsProject() const { return ExtensionOf(input_) == ".json"; }

  const Shape& ChosenShape() const {
    const std::vector<Shape>& shapes = source_.project.shapes;
    const auto chosen = [&](const Shape& shape) {
      return shape_.empty() || shape_ == shape.name || shape_ == fmt::format("#{}", shape.id);
    };
    const auto count = std::ranges::count_if(shapes, chosen);
    if (count == 1) return *std::ranges::find_if(shapes, chosen);
    if (shape_.empty()) throw Error("there are {} shapes: name one with --shape", count);
    throw Error("there are {} shapes named \"{}\", and --shape must pick one", count, shape_);
  }

  lift::Tracks TrackChosenShape(Progress& progress) {
    const Shape& shape = ChosenShape();
    const FrameRange frames = frames_.empty() ? source_.shot.frames : ParseFrames(frames_);
    if (shape.solution.empty() && !Gaps(shape, source_.shot.frames).empty()) {
      notes_.emplace_back(
          "the shape is not solved, so its keys are interpolated; run rotofold solve first for a "
          "better result");
    }
    // Pixels that are not square would be taken for a turn.
    if (intrinsics_.empty()) options_.lens.aspect = source_.shot.pixel_aspect;
    return TrackShape(source_.project, source_.shot, shape, frames, progress);
  }

  Project SolveAgain(const lift::Tracks& tracks, const CommandContext& context) const {
    const Shape& shape = ChosenShape();
    const SolveOptions options = {
        .device = context.device,
        .observations = ReprojectedObservations(tracks, shape, context.progress)};
    return SolveProject(source_.project, source_.shot, std::array{shape.id}, options,
                        context.progress);
  }

  void CheckUsage() {
    if (method_.empty()) {
      method_ = !model_.empty()       ? "known-space"
                : !reference_.empty() ? "reference"
                                      : kMethods[0].first;
    }
    for (const auto& [name, each] : kMethods) {
      if (name == method_) options_.method = each;
    }
    const Method method = options_.method;
    const auto require = [](bool condition, const std::string& message) {
      if (!condition) throw UsageError(message);
    };
    require(model_.empty() != (method == Method::kKnownSpace),
            "--model and --method known-space go together");
    require(reference_.empty() != (method == Method::kReference),
            "--reference and --method reference go together");
    require(examples_.empty() || method == Method::kReference, "--examples needs --reference");
    require(!fixed_cameras_ || method == Method::kCoarseToFine,
            "--fixed-cameras needs --method coarse-to-fine");
    const int modes = options_.modes.value_or(0);
    require(0 <= modes && modes <= lift::kMaxModes,
            fmt::format("--modes must be from 0 to {}", lift::kMaxModes));
    require(!options_.modes || method != Method::kProcrustean,
            "--modes needs --method ppca or coarse-to-fine: the default method finds its own");
    require(modes == 0 || (method != Method::kRigid && method != Method::kReference),
            fmt::format("--method {} has no modes", method_));
    require(!frame_rate_ || (*frame_rate_ >= 1e-3 && *frame_rate_ <= 1e6),
            "--fps must be from 0.001 to 1000000");
    require(IsProject() ||
                (shape_.empty() && frames_.empty() && save_tracks_.empty() && solve_again_.empty()),
            "--shape, --frames, --save-tracks and --solve-again need a project");
    require(gltf_.empty() || IsGltf(gltf_), "--gltf must end in .gltf or .glb");
    require(plot_.empty() || IsImageName(plot_), "--plot must name an image, such as plot.png");
    require(!IsImageName(out_) && !IsMovieName(out_) && ExtensionOf(out_) != ".json",
            "--out must end in .csv, .gltf or .glb");
  }

  void Write(const lift::Reconstruction& result) const {
    if (!IsGltf(out_)) WriteFile(out_, ToCsv(InCameraFrame(result)), Durability::kSurvivesKill);
    for (const fs::path& path : {out_, gltf_}) {
      if (IsGltf(path))
        WriteGltf(result, frame_rate_.value_or(source_.shot.frame_rate), source_.shot.size, path);
    }
    if (!save_model_.empty()) {
      SaveShapeSpace(LearnShapeSpace(result.shapes, kMaxModelModes, kLostInModel), save_model_);
    }
    if (!plot_.empty()) PlotLift(result, plot_);
  }

  void Report(const lift::Tracks& tracks, const lift::Reconstruction& result) const {
    std::vector<std::string> notes = notes_;
    if (!result.doubt.empty()) notes.push_back(result.doubt);
    if (options_.lens.perspective() && !result.lens.perspective()) {
      notes.push_back(
          fmt::format("{} has a weak-perspective camera, and did not use the intrinsics", method_));
    }
    const std::vector<int>& points = result.shapes.points;
    const auto gap = std::ranges::adjacent_find(points, [](int a, int b) { return a + 1 != b; });
    if (gap != points.end()) {
      notes.push_back(
          fmt::format("point {} is never seen, so the result leaves it out, like any other number "
                      "without a row",
                      *gap + 1));
    }
    PrintNotes(notes);
    fmt::print("method: {}, frames: {}, points: {}, modes: {}, reprojection error: {:.3g} px\n",
               method_, tracks.num_frames(), points.size(), result.modes,
               ReprojectionError(result, WithPoints(tracks, points, "the result")));
  }

  fs::path input_;
  fs::path out_;
  fs::path intrinsics_;
  fs::path model_;
  fs::path reference_;
  fs::path examples_;
  fs::path save_model_;
  fs::path gltf_;
  fs::path plot_;
  fs::path save_tracks_;
  fs::path solve_again_;
  std::string shape_;
  std::string frames_;
  std::string method_;
  bool fixed_cameras_ = false;
  std::optional<double> frame_rate_;
  lift::Options options_;
  LoadedShot source_;
  std::vector<std::string> notes_;
};

const Registration<LiftCommand> kLift("lift",
                                      "Recover deforming 3D shapes and a camera from 2D tracks");

}  // namespace
}  // namespace rotofold
