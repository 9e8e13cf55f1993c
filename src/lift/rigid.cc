#include "lift/rigid.h"

#include "lift/complete.h"
#include "lift/factorization.h"
#include "lift/shape_space.h"

namespace rotofold::lift {
namespace {

constexpr int kPatterns = 12;
constexpr int kPoseRounds = 3;
// The share of the cost that a round must remove to be worth another.
constexpr double kRoundGain = 0.01;

LowRankModel Mirrored(LowRankModel model) {
  for (Pose& pose : model.poses) pose.rotation = Mirrored(pose.rotation);
  const int points = model.num_points();
  for (int k = 0; k < model.basis.rows(); ++k) Scale({model.basis[k] + 2 * points, 1, points}, -1);
  return model;
}

LowRankModel ModelOf(std::vector<Pose> poses, ConstView shape) {
  const int frames = static_cast<int>(poses.size());
  return {std::move(poses), Matrix(frames, 1, 1), Matrix(shape.Reshaped(1, 3 * shape.cols))};
}

// Poses found afresh for each frame, which can leave a local minimum that adjustment cannot.
LowRankModel Posed(const Tracks& tracks, const Lens& lens, Matrix shape, Progress& progress) {
  CenterRows(shape);
  return ModelOf(FitShapeSpace(tracks, lens, {tracks.points, shape}, progress).poses, shape);
}

// The frame in which the points cover most area, as a flat shape. A sheet is then nearly face on.
Matrix BroadestImage(const Matrix& images) {
  const auto area = [&](int t) {
    const Matrix moments = images.Rows(2 * t, 2) * Transposed(images.Rows(2 * t, 2));
    return moments[0][0] * moments[1][1] - moments[0][1] * moments[1][0];
  };
  int broadest = 0;
  for (int t = 1; t < images.rows() / 2; ++t) {
    if (area(t) > area(broadest)) broadest = t;
  }
  return Stacked(images.Rows(2 * broadest, 2), Matrix(1, images.cols()));
}

double Settle(const Tracks& tracks, const Lens& lens, LowRankModel& model, Progress& progress) {
  double cost = AdjustEitherWay(tracks, lens, {}, {}, model, progress);
  for (int round = 0; lens.perspective() && round < kPoseRounds; ++round) {
    LowRankModel next = Posed(tracks, lens, Matrix(model.MeanShape()), progress);
    const double next_cost = Adjust(tracks, lens, {}, {}, next, progress);
    if (!(next_cost < (1 - kRoundGain) * cost)) break;
    model = std::move(next);
    cost = next_cost;
  }
  return cost;
}

}  // namespace

std::optional<LowRankModel> FitRigid(const Tracks& tracks, const Lens& lens, Progress& progress) {
  Matrix images = CompleteTracks(tracks, progress);
  ToFilm(lens, images);
  const Matrix middles = CenterRows(images);
  const Factorization factorization(images, kPatterns);
  if (factorization.rank() < 3) return std::nullopt;
  const std::vector<Pose> poses = DeformingPoses(factorization);
  LowRankModel solid = ModelOf(poses, RigidShape(images, poses));
  for (int t = 0; t < tracks.num_frames(); ++t) {
    solid.poses[t].offset = {middles[2 * t][0], middles[2 * t + 1][0]};
  }
  const double cost = Settle(tracks, lens, solid, progress);
  if (!lens.perspective()) return solid;

  // Factorisation fails on a sheet, which only perspective can tilt the right way.
  LowRankModel sheet = Posed(tracks, lens, BroadestImage(images), progress);
  const double sheet_cost = Settle(tracks, lens, sheet, progress);
  const auto rank = [&](const LowRankModel& model, double value) {
    return std::pair(RunsAwayInDepth(Assemble(tracks, lens, model)), value);
  };
  return rank(sheet, sheet_cost) < rank(solid, cost) ? sheet : solid;
}

double AdjustEitherWay(const Tracks& tracks, const Lens& lens, const Smoothness& smoothness,
                       const AdjustOptions& options, LowRankModel& model, Progress& progress) {
  const double cost = Adjust(tracks, lens, smoothness, options, model, progress);
  if (!lens.perspective() || !options.move_poses) return cost;
  LowRankModel mirrored = Mirrored(model);
  const double mirrored_cost = Adjust(tracks, lens, smoothness, options, mirrored, progress);
  if (!(mirrored_cost < cost)) return cost;
  model = std::move(mirrored);
  return mirrored_cost;
}

Reconstruction Assemble(const Tracks& tracks, const Lens& lens, const LowRankModel& model) {
  Reconstruction result(tracks, lens);
  result.shapes.positions = model.Positions();
  result.poses = model.poses;
  result.modes = model.modes();
  return result;
}

}  // namespace rotofold::lift
