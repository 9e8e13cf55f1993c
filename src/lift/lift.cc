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

// Without perspective a shape and its mirror image look the same. Most things bulge towards the
// camera, so this picks the one whose seen points lie further away towards its edge.
void TurnBulgeForward(const Tracks& tracks, Reconstruction& result) {
  double bulge = 0;
  for (int t = 0; t < tracks.num_frames(); ++t) {
    std::vector<Vec3> seen;
    Vec3 sum;
    for (int j = 0; j < tracks.num_points(); ++j) {
      if (tracks.Sees(t, j))
        sum += seen.emplace_back(result.poses[t](PointOf(result.shapes[t], j)));
    }
    Mat3 spread{};
    Vec3 rise;
    for (Vec3& p : seen) {
      p = p - 1.0 / seen.size() * sum;
      AddOuter(spread, {p.x, p.y, 0}, {p.x, p.y, 0});
      rise += p.z * Vec3{p.x, p.y, 0};
    }
    const Vec3 slope = SolveRidged(spread, rise, 1e-9);
    for (const Vec3 p : seen) bulge += (p.z - Dot(slope, p)) * (p.x * p.x + p.y * p.y);
  }
  if (bulge >= 0) return;
  for (int t = 0; t < tracks.num_frames(); ++t) {
    result.poses[t].rotation = Mirrored(result.poses[t].rotation);
    Scale(result.shapes[t].Rows(2, 1), -1);
  }
}

// The first frame such that too few points are seen both before it and from it on.
std::optional<int> FirstBreak(const Tracks& tracks) {
  std::vector<int> changes(tracks.num_frames() + 1);
  for (int j = 0; j < tracks.num_points(); ++j) {
    int first = 0;
    int last = tracks.num_frames() - 1;
    while (!tracks.Sees(first, j)) ++first;
    while (!tracks.Sees(last, j)) --last;
    ++changes[first + 1];
    --changes[last + 1];
  }
  for (int t = 1, spanning = 0; t < tracks.num_frames(); ++t) {
    spanning += changes[t];
    if (spanning < kMinPointsInFrame) return tracks.frames[t];
  }
  return std::nullopt;
}

std::string Doubt(const Tracks& tracks, const Reconstruction& result) {
  if (const std::optional<int> frame = FirstBreak(tracks)) {
    return fmt::format(
        "the motion cannot determine depth reliably: too few tracks carry on into frame {}, so "
        "lift the frames before it and from it separately",
        *frame);
  }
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
    if (!result.lens.perspective()) TurnBulgeForward(tracks, result);
    if (result.doubt.empty()) result.doubt = Doubt(tracks, result);
    return result;
  } catch (const Degenerate&) {
    return flat();
  }
}

}  // namespace rotofold::lift
