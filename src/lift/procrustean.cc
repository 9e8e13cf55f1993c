#include "lift/procrustean.h"

#include <algorithm>

#include "lift/coarse_to_fine.h"
#include "lift/complete.h"
#include "lift/depth_model.h"
#include "lift/factorization.h"

namespace rotofold::lift {
namespace {

constexpr int kMaxPatterns = 40;

// A run of EM steps, through which the floor under the variances falls geometrically. A floor of 1
// is the last, which the tracks' noise sets; 0 is the first.
struct Stage {
  int steps;
  double from;
  double to;
  bool markov;
};
constexpr Stage kIndependentStage = {30, 0, 0.7, false};
constexpr Stage kMarkovStage = {25, 0.7, 1, true};
constexpr Stage kRoughStage = {8, 0, 0.2, false};
constexpr int kRoughRounds = 3;

// Variances, summed over patterns, for a mean shape of unit norm.
constexpr double kFirstFloor = 1e-3;
constexpr double kLeastFloor = 1e-7;
// A deformation counts as a mode once its variance is this many floors.
constexpr double kModeOverFloor = 30;

struct Guess {
  Matrix depths;
  std::vector<Pose> poses;
};

// Depths for complete, centred images, under weak perspective.
class DepthFit {
 public:
  explicit DepthFit(const Factorization& factorization)
      : DepthFit(factorization, DeformingPoses(factorization), nullptr) {}

  // Starts from `depths`, which is frames by points, or else from the best rigid shape.
  DepthFit(const Factorization& factorization, const std::vector<Pose>& poses, const Matrix* depths)
      : patterns_(factorization.patterns), model_(Start(factorization, poses, depths), poses) {
    const double noise = std::pow(factorization.weakest, 2) / SquaredNorm(factorization.weights);
    last_floor_ = std::max(noise, kLeastFloor / factorization.rank());
    first_floor_ = std::max(kFirstFloor / factorization.rank(), last_floor_);
  }

  void Run(const Stage& stage, Progress& progress) {
    for (int i = 0; i < stage.steps; ++i) {
      const double share = std::lerp(stage.from, stage.to, i / (stage.steps - 1.0));
      model_.Iterate(first_floor_ * std::pow(last_floor_ / first_floor_, share), stage.markov);
      progress.Advance();
    }
  }

  const std::vector<Pose>& poses() const { return model_.poses(); }

  Matrix Depths() const {
    Matrix weights(static_cast<int>(poses().size()), patterns_.rows());
    for (int t = 0; t < weights.rows(); ++t) Copy(model_.Shape(t).Rows(2, 1), weights.Rows(t, 1));
    return weights * patterns_;
  }

  int Modes() const {
    return std::ranges::count_if(model_.Variances(),
                                 [&](double v) { return v > kModeOverFloor * last_floor_; });
  }

  // Lower for the fit that needs less deformation.
  double Cost() const {
    double cost = 0;
    for (const double variance : model_.Variances()) cost += std::log1p(variance / first_floor_);
    return cost;
  }

 private:
  static Matrix Start(const Factorization& factorization, const std::vector<Pose>& poses,
                      const Matrix* depths) {
    const int rank = factorization.rank();
    const Matrix rigid = RigidShape(factorization.weights, poses);
    Matrix shapes(static_cast<int>(poses.size()), 3 * rank);
    for (int t = 0; t < shapes.rows(); ++t) {
      const View shape = shapes.Rows(t, 1).Reshaped(3, rank);
      Copy(factorization.weights.Rows(2 * t, 2), shape);
      if (depths) {
        Multiply(depths->Rows(t, 1), Transposed(factorization.patterns), shape.Rows(2, 1));
      } else {
        for (int j = 0; j < rank; ++j) shape[2][j] = poses[t](PointOf(rigid, j)).z;
      }
    }
    return shapes;
  }

  Matrix patterns_;
  DepthModel model_;
  double first_floor_ = 0;
  double last_floor_ = 0;
};

// The frames as seen by cameras turned to face the object, where weak perspective is most nearly
// true. Given depths, the difference that remains can be taken out too.
class FacingViews {
 public:
  FacingViews(Matrix filled, const Lens& lens)
      : lens_(lens), film_(std::move(filled)), turns_(film_.rows() / 2, kIdentity3) {
    ToFilm(lens, film_);
    for (int t = 0; lens.perspective() && t < std::ssize(turns_); ++t) {
      const auto ray = [&](int j) { return Vec3{At(t, j).x, At(t, j).y, Focal()}; };
      Vec3 middle;
      for (int j = 0; j < film_.cols(); ++j) middle += Normalized(ray(j));
      turns_[t] = RotationOntoZ(middle);
      for (int j = 0; j < film_.cols(); ++j) {
        const Vec3 turned = turns_[t] * ray(j);
        film_[2 * t][j] = Focal() * turned.x / turned.z;
        film_[2 * t + 1][j] = Focal() * turned.y / turned.z;
      }
    }
  }

  // What orthographic cameras would see of points at these depths.
  Factorization Factor(const Matrix& depths) const {
    Matrix images = film_;
    for (int row = 0; row < images.rows(); ++row) {
      for (int j = 0; j < images.cols(); ++j) {
        images[row][j] *= lens_.RelativeDepth({0, 0, depths[row / 2][j]});
      }
    }
    CenterRows(images);
    return {images, std::min(kMaxPatterns, images.rows() / 2)};
  }

  Guess Facing(const Reconstruction& known) const {
    const Shapes shapes = InCameraFrame(known);
    Guess guess{Matrix(shapes.num_frames(), shapes.num_points()), known.poses};
    for (int t = 0; t < shapes.num_frames(); ++t) {
      const View depths = guess.depths.Rows(t, 1);
      for (int j = 0; j < depths.cols; ++j) depths[0][j] = Dot(turns_[t][2], PointOf(shapes[t], j));
      const double scale = Focal() / CenterRows(depths)[0][0];
      Scale(depths, scale);
      guess.poses[t] = {turns_[t] * known.poses[t].rotation, scale, {}};
    }
    return guess;
  }

  Reconstruction Assemble(const Tracks& tracks, const DepthFit& fit) const {
    Reconstruction result(tracks, lens_);
    result.modes = fit.Modes();
    const Matrix depths = fit.Depths();
    double mean_scale = 0;
    for (const Pose& pose : fit.poses()) mean_scale += pose.scale / tracks.num_frames();
    for (int t = 0; t < tracks.num_frames(); ++t) {
      const View shape = result.shapes[t];
      for (int j = 0; j < shape.cols; ++j) {
        // However poor the fit, no point goes behind the camera.
        const double z =
            lens_.perspective() ? std::max(depths[t][j], -0.9 * Focal()) : depths[t][j];
        SetPoint(shape, j, lens_.Unproject(At(t, j), z));
      }
      const Vec3 middle = PointOf(CenterRows(shape), 0);
      Pose pose{fit.poses()[t].rotation, fit.poses()[t].scale / mean_scale, {}};
      for (int j = 0; j < shape.cols; ++j) SetPoint(shape, j, pose.Undo(PointOf(shape, j)));
      pose.offset = {middle.x, middle.y};
      if (lens_.perspective()) {
        const Vec3 center = (middle + Vec3{0, 0, Focal()}) * turns_[t];
        const double nearer = Focal() / center.z;
        pose = {Transposed(turns_[t]) * pose.rotation, nearer * pose.scale,
                nearer * Vec2{center.x, center.y}};
      }
      result.poses[t] = pose;
    }
    return result;
  }

 private:
  Vec2 At(int t, int j) const { return {film_[2 * t][j], film_[2 * t + 1][j]}; }
  double Focal() const { return 1 / lens_.inverse_focal; }

  Lens lens_;
  Matrix film_;
  std::vector<Mat3> turns_;
};

DepthFit Refit(const FacingViews& views, const Guess& guess, const Stage& stage,
               Progress& progress) {
  DepthFit fit(views.Factor(guess.depths), guess.poses, &guess.depths);
  fit.Run(stage, progress);
  return fit;
}

Guess Mirrored(Guess guess) {
  Scale(guess.depths, -1);
  for (Pose& pose : guess.poses) pose.rotation = Mirrored(pose.rotation);
  return guess;
}

// Weak perspective cannot tell a shape from its mirror image, nor which way a flat one tilts on
// each frame. Full perspective can, so each reading is corrected for it and the best goes on.
DepthFit FitPerspective(const FacingViews& views, std::vector<Guess> guesses, Progress& progress) {
  progress.AddWork(guesses.size() * kRoughRounds * kRoughStage.steps + 2 * kIndependentStage.steps);

  std::vector<double> costs(guesses.size());
  for (std::size_t i = 0; i < guesses.size(); ++i) {
    for (int round = 0; round < kRoughRounds; ++round) {
      const DepthFit fit = Refit(views, guesses[i], kRoughStage, progress);
      guesses[i] = {fit.Depths(), fit.poses()};
      costs[i] = fit.Cost();
    }
  }
  const Guess& best = guesses[std::ranges::min_element(costs) - costs.begin()];
  const DepthFit fit = Refit(views, best, kIndependentStage, progress);
  return Refit(views, {fit.Depths(), fit.poses()}, kIndependentStage, progress);
}

}  // namespace

Reconstruction LiftProcrustean(const Tracks& tracks, const Lens& lens, Progress& progress) {
  progress.AddWork(kIndependentStage.steps + kMarkovStage.steps);
  const Matrix filled = CompleteTracks(tracks, progress);
  const FacingViews views(filled, lens);
  const Factorization factorization =
      views.Factor(Matrix(tracks.num_frames(), tracks.num_points()));
  if (factorization.rank() < 3) return Flat(tracks, filled, lens);

  DepthFit fit(factorization);
  fit.Run(kIndependentStage, progress);
  if (lens.perspective()) {
    std::vector<Guess> guesses = {{fit.Depths(), fit.poses()}};
    const Reconstruction rigid = LiftCoarseToFine(tracks, lens, {.modes = 0}, progress);
    guesses.push_back(Mirrored(guesses[0]));
    if (!RunsAwayInDepth(rigid)) {
      const Guess solid = views.Facing(rigid);
      // The filling of long gaps can favour the mirror image. The rigid fit saw none of it.
      if (HasLongGaps(tracks)) {
        std::erase_if(guesses, [&](const Guess& g) { return Dot(g.depths, solid.depths) < 0; });
      }
      guesses.insert(guesses.begin() + 1, solid);
    }
    fit = FitPerspective(views, std::move(guesses), progress);
  }
  fit.Run(kMarkovStage, progress);
  return views.Assemble(tracks, fit);
}

}  // namespace rotofold::lift
