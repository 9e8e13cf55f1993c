#include "lift/ppca.h"

#include <algorithm>

#include "lift/chain.h"
#include "lift/decompose.h"
#include "lift/factorization.h"

namespace rotofold::lift {
namespace {

constexpr int kDefaultModes = 5;
constexpr int kIterations = 60;
// The noise starts this many times too high, and is exact from half way.
constexpr double kAnnealing = 60;
// Learned dynamics get no say until the noise is far above its true level.
constexpr double kDynamicsAnnealing = 3000;
// Of the weights' variance. A short shot can be predicted exactly, which would leave none.
constexpr double kLeastInnovation = 1e-6;
constexpr double kRotationStep = 0.3;
// Relative to the tracks' variance, or to a matrix's trace: keeps exact data solvable.
constexpr double kTiny = 1e-10;

// z(t) = transition z(t - 1) + noise, and z(0) has the given mean and covariance.
struct Dynamics {
  Matrix transition;
  Matrix noise;
  Matrix first_mean;
  Matrix first_covariance;
};

Matrix RidgedInverse(Matrix a) {
  AddToDiagonal(a, kTiny * (Trace(a) + 1));
  Invert(a);
  return a;
}

// Every sum over points goes through two small tables, the basis's Gram matrix and its products
// with the images, so that what is left to do on each frame does not depend on the points.
class Ppca {
 public:
  Ppca(const Tracks& tracks, Matrix images, Matrix middles, std::vector<Pose> poses, int modes)
      : tracks_(tracks),
        complete_(tracks.Complete()),
        frames_(tracks.num_frames()),
        modes_(modes),
        terms_(modes + 1),
        images_(std::move(images)),
        middles_(std::move(middles)),
        poses_(std::move(poses)),
        moments_(frames_, terms_ * terms_),
        chain_(frames_, modes, 1, false),
        variance_(SquaredNorm(images_) / images_.values().size()) {
    // A rigid fit takes deformation for a change of scale.
    for (Pose& pose : poses_) pose.scale = 1;
    AddModes();
    Tabulate();
    noise_ = ExpectedResidual();
  }

  void StartDynamics() {
    InferWeights();
    const Matrix& z = chain_.vectors;
    const ConstView before = z.Rows(0, frames_ - 1);
    Matrix spread = Transposed(z) * z;
    Scale(spread, 1.0 / frames_);
    dynamics_ = {
        Transposed(z.Rows(1, frames_ - 1)) * before * RidgedInverse(Transposed(before) * before),
        spread, Matrix(1, modes_), spread};
    chain_ = Chain(frames_, modes_, 1, true);
  }

  void Iterate(double annealing) {
    InferWeights();
    if (dynamics_) FitDynamics();
    FitBasis();
    if (!complete_) FillGaps();
    Tabulate();
    FitPoses();
    // More noise than the images have variance would feed on itself.
    noise_ = std::min(annealing * ExpectedResidual(), variance_);
  }

  Reconstruction Result(const Lens& lens) const {
    Reconstruction result(tracks_, lens);
    result.modes = modes_;
    result.poses = poses_;
    Matrix weights(frames_, terms_);
    for (int t = 0; t < frames_; ++t) {
      std::copy_n(moments_[t], terms_, weights[t]);
      result.poses[t].offset = {middles_[2 * t][0], middles_[2 * t + 1][0]};
    }
    Multiply(weights, basis_.Reshaped(terms_, 3 * basis_.cols()), result.shapes.positions);
    return result;
  }

 private:
  Vec3 CameraRow(int row) const {
    return poses_[row / 2].scale * poses_[row / 2].rotation[row % 2];
  }

  // Each mode is the strongest component of what the earlier ones leave, lifted to 3D.
  void AddModes() {
    const int points = images_.cols();
    basis_ = Stacked(RigidShape(images_, poses_), Matrix(3 * modes_, points));
    for (int t = 0; t < frames_; ++t) moments_[t][0] = 1;
    Matrix lifted(frames_, 3 * points);
    for (int k = 1; k < terms_; ++k) {
      Matrix residual = images_;
      Multiply(Motion(), basis_, residual, -1, 1);
      for (int t = 0; t < frames_; ++t) {
        const View shape = lifted.Rows(t, 1).Reshaped(3, points);
        for (int j = 0; j < points; ++j) {
          SetPoint(shape, j, poses_[t].Undo({residual[2 * t][j], residual[2 * t + 1][j], 0}));
        }
      }
      const Spectrum leading = LeadingSingular(lifted, 1);
      const double size = leading.values[0] / std::sqrt(frames_);
      const Matrix weights = lifted * Transposed(leading.vectors);
      AddScaled(basis_.Rows(3 * k, 3), size, leading.vectors);
      for (int t = 0; size > 0 && t < frames_; ++t) moments_[t][k] = weights[t][0] / size;
    }
    for (int t = 0; t < frames_; ++t) {
      std::copy_n(moments_[t] + 1, modes_, chain_.vectors[t]);
      Copy(Identity(modes_), chain_.Diagonal(t));
    }
    StoreMoments();
  }

  void StoreMoments() {
    for (int t = 0; t < frames_; ++t) {
      const View moment = moments_.Rows(t, 1).Reshaped(terms_, terms_);
      const double* mean = chain_.vectors[t];
      const View covariance = chain_.Diagonal(t);
      for (int k = 0; k < modes_; ++k) {
        moment[0][k + 1] = moment[k + 1][0] = mean[k];
        for (int l = 0; l < modes_; ++l)
          moment[k + 1][l + 1] = covariance[k][l] + mean[k] * mean[l];
      }
    }
  }

  // The matrix that takes the basis to the expected images.
  Matrix Motion() const {
    Matrix motion(2 * frames_, 3 * terms_);
    for (int row = 0; row < motion.rows(); ++row) {
      const Vec3 camera = CameraRow(row);
      for (int k = 0; k < terms_; ++k) {
        SetPoint({motion[row] + 3 * k, 3, 1}, 0, moments_[row / 2][k] * camera);
      }
    }
    return motion;
  }

  // Row t is G' G for frame t's camera G.
  Matrix Metrics() const {
    Matrix metrics(frames_, 9);
    for (int t = 0; t < frames_; ++t) {
      Mat3 metric{};
      for (const int row : {2 * t, 2 * t + 1}) AddOuter(metric, CameraRow(row), CameraRow(row));
      for (int a = 0; a < 3; ++a) SetPoint({metrics[t] + 3 * a, 3, 1}, 0, metric[a]);
    }
    return metrics;
  }

  void Tabulate() {
    products_ = images_ * Transposed(basis_);
    const Matrix gram = basis_ * Transposed(basis_);
    gram_ = Matrix(9, terms_ * terms_);
    for (int i = 0; i < gram.rows(); ++i) {
      for (int j = 0; j < gram.cols(); ++j) {
        gram_[i % 3 * 3 + j % 3][i / 3 * terms_ + j / 3] = gram[i][j];
      }
    }
  }

  Vec3 Product(int row, int term) const { return PointOf({products_[row] + 3 * term, 3, 1}, 0); }

  // The sum over points of one image coordinate times the expected position.
  Vec3 ExpectedProduct(int row) const {
    Vec3 sum;
    for (int k = 0; k < terms_; ++k) sum += moments_[row / 2][k] * Product(row, k);
    return sum;
  }

  void InferWeights() {
    const Matrix projected = Metrics() * gram_;
    const double weight = 1 / noise_;
    for (int t = 0; t < frames_; ++t) {
      const View precision = chain_.Diagonal(t);
      const Vec3 across = CameraRow(2 * t);
      const Vec3 down = CameraRow(2 * t + 1);
      for (int k = 0; k < modes_; ++k) {
        const double* row = projected[t] + (k + 1) * terms_;
        for (int l = 0; l < modes_; ++l) precision[k][l] = weight * row[l + 1];
        chain_.vectors[t][k] = weight * (Dot(across, Product(2 * t, k + 1)) +
                                         Dot(down, Product(2 * t + 1, k + 1)) - row[0]);
        if (!dynamics_) precision[k][k] += 1;
      }
    }
    if (dynamics_) AddDynamicsPrior();
    chain_.Solve();
    StoreMoments();
  }

  void AddDynamicsPrior() {
    const Matrix first = RidgedInverse(dynamics_->first_covariance);
    const Matrix arriving = RidgedInverse(dynamics_->noise);
    Matrix coupling = arriving * dynamics_->transition;
    const Matrix leaving = Transposed(dynamics_->transition) * coupling;
    Scale(coupling, -1);
    AddScaled(chain_.Diagonal(0), 1, first);
    Multiply(dynamics_->first_mean, first, chain_.Vectors(0), 1, 1);
    for (int t = 1; t < frames_; ++t) {
      AddScaled(chain_.Diagonal(t - 1), 1, leaving);
      AddScaled(chain_.Diagonal(t), 1, arriving);
      Copy(coupling, chain_.Lower(t - 1));
    }
  }

  void FitDynamics() {
    const int links = frames_ - 1;
    const auto moment = [&](int left, int right, ConstView covariances) {
      Matrix sum(modes_, modes_);
      Multiply(Matrix(1, links, 1.0 / links), covariances, sum);
      Multiply(Transposed(chain_.vectors.Rows(left, links)), chain_.vectors.Rows(right, links), sum,
               1.0 / links, 1);
      return sum;
    };
    const Matrix cross = moment(1, 0, chain_.lower);
    dynamics_->transition = cross * RidgedInverse(moment(0, 0, chain_.diagonal.Rows(0, links)));
    Matrix noise = moment(1, 1, chain_.diagonal.Rows(1, links));
    Multiply(dynamics_->transition, Transposed(cross), noise, -1, 1);
    // Rounding would otherwise make it drift from symmetry.
    dynamics_->noise = TransposedCopy(noise);
    AddScaled(dynamics_->noise, 1, noise);
    Scale(dynamics_->noise, 0.5);
    dynamics_->first_mean = Matrix(chain_.Vectors(0));
    dynamics_->first_covariance = Matrix(chain_.Diagonal(0));
    const double least = kLeastInnovation * (1 + SquaredNorm(chain_.vectors) / frames_);
    AddToDiagonal(dynamics_->noise, least);
    AddToDiagonal(dynamics_->first_covariance, least);
  }

  // The system is the same for every point.
  void FitBasis() {
    const Matrix sums = Transposed(Metrics()) * moments_;
    Matrix normal(3 * terms_, 3 * terms_);
    for (int i = 0; i < normal.rows(); ++i) {
      for (int j = 0; j < normal.cols(); ++j) {
        normal[i][j] = sums[i % 3 * 3 + j % 3][i / 3 * terms_ + j / 3];
      }
    }
    basis_ = RidgedInverse(std::move(normal)) * (Transposed(Motion()) * images_);
  }

  void FillGaps() {
    const Matrix expected = Motion() * basis_;
    for (int row = 0; row < images_.rows(); ++row) {
      const double* seen = tracks_.seen[row / 2];
      double* image = images_[row];
      for (int j = 0; j < images_.cols(); ++j) {
        image[j] += (1 - seen[j]) * (expected[row][j] - image[j]);
      }
    }
    AddScaled(middles_, 1, CenterRows(images_));
  }

  static Mat3 SpreadAt(const Matrix& spreads, int t) {
    const double* s = spreads[t];
    return {{{s[0], s[1], s[2]}, {s[3], s[4], s[5]}, {s[6], s[7], s[8]}}};
  }

  // At the optimum, the camera times the shape's second moment equals the expected products. One
  // damped step turns it towards that.
  void FitPoses() {
    const Matrix spreads = moments_ * Transposed(gram_);
    double mean_scale = 0;
    for (int t = 0; t < frames_; ++t) {
      Pose& pose = poses_[t];
      const Mat3 spread = SpreadAt(spreads, t);
      const Mat3 turned = pose.rotation * spread;
      const Vec3 a = ExpectedProduct(2 * t);
      const Vec3 b = ExpectedProduct(2 * t + 1);
      const Vec3 miss_a = 1 / pose.scale * a - turned[0];
      const Vec3 miss_b = 1 / pose.scale * b - turned[1];
      const Mat3 g = turned * Transposed(turned);
      const Mat3 normal = {
          {{g[2].z, 0, -g[0].z}, {0, g[2].z, -g[1].z}, {-g[0].z, -g[1].z, g[0].x + g[1].y}}};
      const Vec3 right = {-Dot(turned[2], miss_b), Dot(turned[2], miss_a),
                          Dot(turned[0], miss_b) - Dot(turned[1], miss_a)};
      pose.rotation =
          RotationFromVector(kRotationStep * SolveRidged(normal, right, kTiny)) * pose.rotation;
      const Mat3& r = pose.rotation;
      const double scale =
          (Dot(r[0], a) + Dot(r[1], b)) / (Dot(r[0], spread * r[0]) + Dot(r[1], spread * r[1]));
      if (scale > 0) pose.scale = scale;
      mean_scale += pose.scale / frames_;
    }
    for (Pose& pose : poses_) pose.scale /= mean_scale;
    Scale(basis_, mean_scale);
    Scale(products_, mean_scale);
    Scale(gram_, mean_scale * mean_scale);
  }

  // The mean square, for one coordinate.
  double ExpectedResidual() const {
    const double total = SquaredNorm(images_);
    double sum = total + Dot(Metrics(), moments_ * Transposed(gram_));
    for (int row = 0; row < images_.rows(); ++row) {
      sum -= 2 * Dot(CameraRow(row), ExpectedProduct(row));
    }
    return std::max(sum, kTiny * total) / images_.values().size();
  }

  const Tracks& tracks_;
  bool complete_;
  int frames_;
  int modes_;
  int terms_;      // The mean and the modes.
  Matrix images_;  // Centred, with the gaps filled.
  Matrix middles_;
  std::vector<Pose> poses_;
  Matrix basis_;     // Three rows for each term.
  Matrix moments_;   // Row t is E[y y'] for y = (1, weights), and so starts with E[y].
  Matrix products_;  // images * basis'.
  Matrix gram_;      // basis * basis', with a row for each pair of axes.
  Chain chain_;
  std::optional<Dynamics> dynamics_;
  double variance_;
  double noise_ = 0;
};

}  // namespace

Reconstruction LiftPpca(const Tracks& tracks, const Lens& lens, const PpcaOptions& options,
                        Progress& progress) {
  const Lens weak = {.aspect = lens.aspect};
  Matrix images = Interpolated(tracks);
  ToFilm(weak, images);
  Matrix middles = CenterRows(images);
  const Factorization factorization(images, 3 + kDefaultModes);
  if (factorization.rank() < 3) return Flat(tracks, Interpolated(tracks), weak);
  // Each mode adds at least one to the rank of 3 that a rigid object gives.
  const int modes = options.modes.value_or(std::max(factorization.rank() - 3, 1));

  progress.AddWork(options.dynamics ? 2 * kIterations : kIterations);
  Ppca ppca(tracks, std::move(images), std::move(middles), RigidPoses(factorization), modes);
  const auto anneal = [&](double from) {
    for (int i = 1; i <= kIterations; ++i) {
      ppca.Iterate(1 + from * std::max(1 - 2.0 * i / kIterations, 0.0));
      progress.Advance();
    }
  };
  anneal(kAnnealing);
  if (options.dynamics) {
    ppca.StartDynamics();
    anneal(kDynamicsAnnealing);
  }
  return ppca.Result(weak);
}

}  // namespace rotofold::lift
