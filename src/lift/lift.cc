#include "lift/lift.h"

#include <numbers>

#include "base/error.h"
#include "lift/coarse_to_fine.h"
#include "lift/decompose.h"
#include "lift/ppca.h"
#include "lift/procrustean.h"
#include "lift/reference_fit.h"

namespace rotofold::lift {
namespace {

// Deformation alone, with no turn at all, is taken for a turn of up to about 6 degrees.
constexpr double kLeastSpreadDegrees = 7;
constexpr int kLeastFramesForMode = 3;
// Of the mean shape's length.
constexpr double kLeastThickness = 0.02;

Reconstruction Learn(const Tracks& tracks, const Options& options, Progress& progress) {
  if (options.method == Method::kProcrustean)
    return LiftProcrustean(tracks, options.lens, progress);
  if (options.method == Method::kRigid || options.modes == 0) {
    return LiftCoarseToFine(tracks, options.lens, {.modes = 0}, progress);
  }
  if (options.method == Method::kCoarseToFine) {
    return LiftCoarseToFine(tracks, options.lens, {options.modes, options.refine_cameras},
                            progress);
  }
  return LiftPpca(tracks, options.lens, {options.modes, options.method == Method::kPpcaDynamics},
                  progress);
}

std::string Doubt(const Reconstruction& result) {
  const double spread = ViewSpread(result) * 180 / std::numbers::pi;
  if (spread < kLeastSpreadDegrees) {
    return fmt::format(
        "the motion cannot determine depth reliably: the view of the object varies "
        "by only {:.1f} degrees, where {} or more are needed",
        spread, kLeastSpreadDegrees);
  }
  if (result.shapes.num_frames() < kLeastFramesForMode * result.modes) {
    return fmt::format(
        "the motion cannot determine depth reliably: {} frames are too few for {} modes of "
        "deformation",
        result.shapes.num_frames(), result.modes);
  }
  const Matrix mean = LearnShapeSpace(result.shapes, 0, 1).basis;
  const std::vector<double> extents = LeadingSingular(mean, 3).values;
  if (!result.lens.perspective() && extents[2] < kLeastThickness * extents[0]) {
    return "the motion cannot determine depth reliably: the object is flat, and without "
           "perspective it looks the same whichever way it tilts";
  }
  return {};
}

Reconstruction FitKnown(const Tracks& tracks, const Options& options, Progress& progress) {
  CheckFrames(tracks);
  if (options.method == Method::kKnownSpace) {
    if (!options.space) throw Error("fitting a known shape space needs a saved model");
    ShapeSpace space = *options.space;
    const int modes = std::min(options.modes.value_or(space.modes()), space.modes());
    space.basis = Matrix(space.basis.Rows(0, 3 * (modes + 1)));
    return FitShapeSpace(tracks, options.lens, space, progress);
  }
  if (!options.reference) throw Error("fitting a reference shape needs that shape");
  const Shapes& reference = *options.reference;
  if (reference.num_points() < kMinPoints) {
    throw Error("the reference shape has too few points: {} given, and at least {} are needed",
                reference.num_points(), kMinPoints);
  }
  if (options.modes == 0) {
    return FitShapeSpace(tracks, options.lens, {reference.points, Matrix(reference[0])}, progress);
  }
  const PatchModel model(options.examples ? *options.examples : BentExamples(reference[0]));
  Reconstruction result = FitReference(tracks, options.lens, reference, model, progress);
  if (!options.lens.perspective()) {
    result.doubt = "without intrinsics, one view cannot determine which way the surface bends";
  }
  return result;
}

}  // namespace

Reconstruction Lift(const Tracks& tracks, const Options& options, Progress& progress) {
  if (options.modes && (*options.modes < 0 || *options.modes > kMaxModes)) {
    throw Error("the number of modes is {}, and must be from 0 to {}", *options.modes, kMaxModes);
  }
  if (options.method == Method::kKnownSpace || options.method == Method::kReference) {
    return FitKnown(tracks, options, progress);
  }
  CheckLearnable(tracks);
  const auto flat = [&] { return Flat(tracks, Interpolated(tracks), options.lens); };
  try {
    Reconstruction result = Learn(tracks, options, progress);
    if (RunsAwayInDepth(result)) return flat();
    if (result.doubt.empty()) result.doubt = Doubt(result);
    return result;
  } catch (const Degenerate&) {
    return flat();
  }
}

}  // namespace rotofold::lift
