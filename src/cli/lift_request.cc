#include "cli/lift_request.h"

#include <array>

#include <fmt/core.h>

#include "engine/lift.h"
#include "engine/output_guard.h"
#include "plate/movie.h"

namespace rotofold {
namespace {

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

}  // namespace

std::vector<Argument> LiftRequest::Arguments() {
  std::vector<std::string> methods;
  methods.reserve(kMethods.size());
  for (const auto& [name, method] : kMethods) methods.emplace_back(name);
  return {
      {"TRACKS", "A CSV with the columns frame,point,x,y, or a solved project (.json)", &input,
       true},
      {"--out", "The shapes: frame,point,x,y,z (.csv), or animated glTF (.gltf, .glb)", &out, true},
      {"--method", "How to find depth (default: procrustean)", &method_name, false, methods},
      {"--modes", "Ways of deforming, for ppca, coarse-to-fine or a saved model (default: chosen)",
       &options.modes},
      {"--intrinsics", "A CSV of fx,fy,cx,cy, for full perspective", &intrinsics},
      {"--fixed-cameras", "Have coarse-to-fine keep the rigid solution's cameras", &fixed_cameras},
      {"--model", "Fit this saved shape space to each frame", &model},
      {"--reference", "Bend this 3D shape, a CSV of point,x,y,z, to each frame", &reference},
      {"--examples", "Shapes that show how the reference deforms, the first at rest", &examples},
      {"--save-model", "Also save the shape space (.json)", &save_model},
      {"--gltf", "Also write animated glTF with its camera (.gltf, .glb)", &gltf},
      {"--plot", "Also draw some frames from three sides (.png)", &plot},
      {"--fps", "Frames a second, for glTF (default: the project's, or 24)", &frame_rate},
      {"--shape", "The project's shape to lift, by name or as #ID, if it has several", &shape},
      {"--frames", "Only these frames of the project, as A-B", &frames},
      {"--save-tracks", "Also save the points followed in the project (.csv)", &save_tracks},
      {"--solve-again",
       "Also solve the shape with its 3D model as more evidence, into this project", &solve_again},
  };
}

void LiftRequest::Check() {
  if (method_name.empty()) {
    method_name = !model.empty()       ? "known-space"
                  : !reference.empty() ? "reference"
                                       : kMethods[0].first;
  }
  for (const auto& [name, each] : kMethods) {
    if (name == method_name) options.method = each;
  }
  options.refine_cameras = !fixed_cameras;
  const Method method = options.method;
  const auto require = [](bool condition, const std::string& message) {
    if (!condition) throw UsageError(message);
  };
  require(model.empty() != (method == Method::kKnownSpace),
          "--model and --method known-space go together");
  require(reference.empty() != (method == Method::kReference),
          "--reference and --method reference go together");
  require(examples.empty() || method == Method::kReference, "--examples needs --reference");
  require(!fixed_cameras || method == Method::kCoarseToFine,
          "--fixed-cameras needs --method coarse-to-fine");
  const int modes = options.modes.value_or(0);
  require(0 <= modes && modes <= lift::kMaxModes,
          fmt::format("--modes must be from 0 to {}", lift::kMaxModes));
  require(!options.modes || method != Method::kProcrustean,
          "--modes needs --method ppca or coarse-to-fine: the default method finds its own");
  require(modes == 0 || (method != Method::kRigid && method != Method::kReference),
          fmt::format("--method {} has no modes", method_name));
  require(!frame_rate || (*frame_rate >= 1e-3 && *frame_rate <= 1e6),
          "--fps must be from 0.001 to 1000000");
  require(IsProject() ||
              (shape.empty() && frames.empty() && save_tracks.empty() && solve_again.empty()),
          "--shape, --frames, --save-tracks and --solve-again need a project");
  require(gltf.empty() || IsGltfName(gltf), "--gltf must end in .gltf or .glb");
  require(plot.empty() || IsImageName(plot), "--plot must name an image, such as plot.png");
  require(!IsImageName(out) && !IsMovieName(out) && ExtensionOf(out) != ".json",
          "--out must end in .csv, .gltf or .glb");
}

bool LiftRequest::IsProject() const { return ExtensionOf(input) == ".json"; }

void LiftRequest::CheckOutputs(const Project& project) const {
  OutputGuard(project, {input, intrinsics, model, reference, examples})
      .CheckEach({out, save_model, gltf, plot, save_tracks, solve_again});
}

}  // namespace rotofold
