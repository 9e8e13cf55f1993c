#include "lift/coarse_to_fine.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/parallel.h"
#include "lift/add_mode.h"
#include "lift/complete.h"
#include "lift/neighbours.h"
#include "lift/rigid.h"

namespace rotofold::lift {
namespace {

constexpr int kMaxChosenModes = 15;
constexpr int kFolds = 3;
constexpr int kTrialSteps = 10;
// Deformation can hide the perspective that tells a shape from its mirror image, up to this mode.
constexpr int kLastMirroredMode = 4;
// Each fold holds out one position in this many.
constexpr int kHeldOutShare = 6;
// A frame or a point with fewer positions than this keeps them all.
constexpr int kLeastKept = 6;
// The modes and the weights are chosen on no more points than this, if they cover every frame.
constexpr int kTrialPoints = 120;
constexpr int kTrialPointsInFrame = 30;
// The share of the held-out error that a mode, or another weight, must remove.
constexpr double kModeGain = 0.02;
constexpr double kWeightGain = 0.003;
// Of the image's radius: an error that is only the rounding of the input.
constexpr double kExact = 1e-5;

constexpr int kLinkedNeighbours = 6;
// A difference across a link only bends the shape, and costs this share of one that stretches it.
// Images say little about depth, and this is what keeps a sheet from deforming in its own plane.
constexpr double kBendingShare = 0.03;
constexpr double kFirstTemporal = 1e-2;
constexpr double kFirstSpatial = 1e-1;
constexpr double kSizeWeight = 1e-4;
constexpr double kLeastWeight = 1e-5;
constexpr double kMostWeight = 10;
constexpr double kWeightStep = 10;

std::vector<Link> LinkNeighbours(ConstView shape) {
  std::vector<Link> links;
  for (const std::vector<int>& near : Neighbourhoods(shape, kLinkedNeighbours + 1)) {
    const auto distance = [&](int j) {
      return Length(PointOf(shape, j) - PointOf(shape, near[0]));
    };
    const double width = distance(near.back()) + 1e-300;
    for (const int j : std::span(near).subspan(1)) {
      const double weight = std::exp(-std::pow(distance(j) / width, 2)) / kLinkedNeighbours;
      const Vec3 along = Normalized(PointOf(shape, j) - PointOf(shape, near[0]));
      Link& link = links.emplace_back(Link{near[0], j});
      AddOuter(link.weight, weight * along, along);
      for (const Vec3 axis : kIdentity3) AddOuter(link.weight, kBendingShare * weight * axis, axis);
    }
  }
  return links;
}

// Points spread through the list, and any more that a frame needs.
std::vector<int> TrialPoints(const Tracks& tracks) {
  const int points = tracks.num_points();
  const int count = std::min(points, kTrialPoints);
  Matrix chosen(1, points);
  for (int i = 0; i < count; ++i) chosen[0][static_cast<long>(i) * points / count] = 1;
  for (int t = 0; t < tracks.num_frames(); ++t) {
    double seen = Dot(chosen, tracks.seen.Rows(t, 1));
    for (int j = 0; j < points && seen < kTrialPointsInFrame; ++j) {
      if (tracks.Sees(t, j)) seen += 1 - std::exchange(chosen[0][j], 1);
    }
  }
  std::vector<int> indices;
  for (int j = 0; j < points; ++j) {
    if (chosen[0][j] > 0) indices.push_back(j);
  }
  return indices;
}

struct Fold {
  Tracks kept;
  Tracks held_out;
};

Fold MakeFold(const Tracks& tracks, int index) {
  Fold fold{tracks, Tracks(tracks.frames, tracks.points)};
  Matrix in_frame = tracks.seen * Matrix(tracks.num_points(), 1, 1);
  Matrix of_point = Matrix(1, tracks.num_frames(), 1) * tracks.seen;
  const Matrix draws = RandomMatrix(tracks.num_frames(), tracks.num_points(), 1);
  for (int t = 0; t < tracks.num_frames(); ++t) {
    for (int j = 0; j < tracks.num_points(); ++j) {
      const int lot = static_cast<int>(std::abs(draws[t][j]) * 1e6) % kHeldOutShare;
      if (lot != index || !tracks.Sees(t, j)) continue;
      if (in_frame[t][0] <= kLeastKept || of_point[0][j] <= kLeastKept) continue;
      --in_frame[t][0];
      --of_point[0][j];
      fold.kept.Hide(t, j);
      fold.held_out.Set(t, j, tracks.At(t, j));
    }
  }
  return fold;
}

// One model for each fold, and how well they predict what they were not shown.
struct Trial {
  std::vector<LowRankModel> models;
  Smoothness smoothness;
  double error = 0;

  int modes() const { return models[0].modes(); }
};

class Search {
 public:
  Search(const Tracks& tracks, const Lens& lens, const CoarseToFineOptions& options,
         Progress& progress)
      : tracks_(tracks), lens_(lens), options_(options), progress_(progress) {
    for (int i = 0; i < kFolds; ++i) folds_.push_back(MakeFold(tracks_, i));
  }

  Trial Run(const LowRankModel& rigid) const {
    Trial best{std::vector(kFolds, rigid),
               {kFirstTemporal, kFirstSpatial, kSizeWeight, LinkNeighbours(rigid.MeanShape())}};
    best = Refit(std::move(best), false);
    Grow(best);
    if (best.modes() == 0) return best;
    for (const auto weight : {&Smoothness::temporal, &Smoothness::spatial}) {
      if (!Tune(best, weight, kWeightStep)) Tune(best, weight, 1 / kWeightStep);
    }
    Grow(best);
    return best;
  }

 private:
  Trial Refit(Trial trial, bool add_mode) const {
    std::array<double, kFolds> errors{};
    const AdjustOptions options{.move_poses = options_.refine_cameras, .max_steps = kTrialSteps};
    const auto fit = [&](int i) {
      LowRankModel& model = trial.models[i];
      if (add_mode) AddMode(folds_[i].kept, lens_, model);
      const auto adjust = add_mode && model.modes() <= kLastMirroredMode ? AdjustEitherWay : Adjust;
      adjust(folds_[i].kept, lens_, trial.smoothness, options, model, progress_);
      errors[i] = ReprojectionError(Assemble(tracks_, lens_, model), folds_[i].held_out);
    };
    ParallelFor(kFolds, fit);
    trial.error = std::reduce(errors.begin(), errors.end()) / kFolds;
    progress_.AddWork(1);
    progress_.Advance();
    return trial;
  }

  void Grow(Trial& best) const {
    const double exact = kExact * ImageRadius(tracks_);
    while (best.modes() < options_.modes.value_or(kMaxChosenModes)) {
      Trial next = Refit(best, true);
      if (!options_.modes && !(next.error < (1 - kModeGain) * best.error - exact)) return;
      best = std::move(next);
    }
  }

  // Steps one weight along its grid while that helps, and returns whether it did.
  bool Tune(Trial& best, double Smoothness::* weight, double factor) const {
    for (bool moved = false;; moved = true) {
      Trial next = best;
      const double value = next.smoothness.*weight *= factor;
      if (value < 0.5 * kLeastWeight || value > 2 * kMostWeight) return moved;
      next = Refit(std::move(next), false);
      if (!(next.error < (1 - kWeightGain) * best.error)) return moved;
      best = std::move(next);
    }
  }

  const Tracks& tracks_;
  Lens lens_;
  CoarseToFineOptions options_;
  Progress& progress_;
  std::vector<Fold> folds_;
};

}  // namespace

Reconstruction LiftCoarseToFine(const Tracks& tracks, const Lens& lens,
                                const CoarseToFineOptions& options, Progress& progress) {
  // The search takes an unknown number of trials, so this only keeps the bar from filling early.
  constexpr int kFinalWork = 10;
  progress.AddWork(kFinalWork);
  const Tracks sample = SelectPoints(tracks, TrialPoints(tracks));
  const std::optional<LowRankModel> rigid = FitRigid(sample, lens, progress);
  if (!rigid) return Flat(tracks, CompleteTracks(tracks, progress), lens);
  Trial chosen =
      options.modes == 0 ? Trial{{*rigid}} : Search(sample, lens, options, progress).Run(*rigid);

  LowRankModel& model = chosen.models[0];
  Smoothness& smoothness = chosen.smoothness;
  if (model.num_points() < tracks.num_points()) {
    // With the frames held, each point is a small problem of its own that is nearly linear.
    model.basis = Matrix(model.basis.rows(), 3 * tracks.num_points());
    smoothness.links.clear();
    Adjust(tracks, lens, {.size = smoothness.spatial + smoothness.size},
           {.move_poses = false, .move_weights = false, .max_steps = 4}, model, progress);
    smoothness.links = LinkNeighbours(model.MeanShape());
  }
  Adjust(tracks, lens, smoothness, {.move_poses = options.refine_cameras || model.modes() == 0},
         model, progress);
  progress.Advance(kFinalWork);
  return Assemble(tracks, lens, model);
}

}  // namespace rotofold::lift
