#include "lift/complete.h"

#include <algorithm>

#include "lift/chain.h"
#include "lift/decompose.h"

namespace rotofold::lift {
namespace {

// Up to this many points, the patterns span every image and need not be learned.
constexpr int kMaxPointsInFull = 64;
constexpr int kLearnedPatterns = 32;
constexpr double kLastNoise = 1e-7;

// A run of EM, through which the least noise, as a share of the tracks' variance, falls. The model
// thus takes up its patterns in order of strength.
struct Stage {
  int patterns;
  int iterations = 50;
  double last_noise = kLastNoise;
};
constexpr Stage kRigidStage = {3, 300, 1e-5};
constexpr Stage kOneModeStage = {6, 150, 1e-6};
constexpr double kFirstRigidNoise = 1e-2;
// A stage starts at this many times the noise that the one before it left.
constexpr double kNoiseRise = 5;

// Of the noise: keeps a pattern that is not needed yet from dying out.
constexpr double kLeastWeightVariance = 0.1;
constexpr double kPersistencePooling = 0.5;

// A symmetric matrix as one triangle, which halves the sums over frames and points.
int PackedSize(int size) { return size * (size + 1) / 2; }

void Pack(ConstView full, double* packed) {
  for (int i = 0; i < full.rows; ++i) packed = std::copy_n(full[i], i + 1, packed);
}

void Unpack(const double* packed, View full) {
  for (int i = 0; i < full.rows; ++i) {
    for (int j = 0; j <= i; ++j) full[i][j] = full[j][i] = *packed++;
  }
}

class Completion {
 public:
  // `start` is a guess of all the positions.
  Completion(const Tracks& tracks, Matrix start, int patterns)
      : tracks_(tracks),
        frames_(tracks.num_frames()),
        points_(tracks.num_points()),
        size_(std::min(patterns, 2 * frames_)),
        counts_(tracks.seen * Matrix(points_, 1, 1)),
        shifts_(2 * frames_, 1),
        covariance_(size_, size_),
        step_covariance_(size_, size_),
        chain_(frames_, size_, 2, true) {
    CenterRows(start);
    variance_ = SquaredNorm(start) / start.values().size();
    SetPatterns(LeadingSingular(start, size_).vectors);
    Multiply(start, Transposed(patterns_), Weights());
  }

  double RelativeNoise() const { return std::max(noise_ / variance_, kLastNoise); }

  void Iterate(double least_noise) {
    noise_ = std::max(noise_, least_noise * variance_);
    const double uncertainty = InferWeights();
    const Matrix residual = FitShifts();
    noise_ = (SquaredNorm(residual) + uncertainty) / (2 * (SquaredNorm(tracks_.seen) - frames_));
    if (size_ < points_ - 1) FitPatterns(residual);
  }

  Matrix Filled() {
    InferWeights();
    FitShifts();
    Matrix filled = Weights() * patterns_;
    for (int row = 0; row < 2 * frames_; ++row) {
      for (int j = 0; j < points_; ++j) {
        filled[row][j] =
            tracks_.Sees(row / 2, j) ? tracks_.positions[row][j] : filled[row][j] + shifts_[row][0];
      }
    }
    return filled;
  }

 private:
  View Weights() { return chain_.vectors.Reshaped(2 * frames_, size_); }

  // Also sums what each frame's seen points say about its weights, whatever its shift.
  void SetPatterns(Matrix patterns) {
    CenterRows(patterns);
    patterns_ = OrthonormalRows(std::move(patterns));
    const Matrix by_point = TransposedCopy(patterns_);
    Matrix outer(points_, PackedSize(size_));
    for (int j = 0; j < points_; ++j) {
      Pack(Transposed(by_point.Rows(j, 1)) * by_point.Rows(j, 1), outer[j]);
    }
    const Matrix packed = tracks_.seen * outer;
    const Matrix sums = tracks_.seen * by_point;
    const Matrix totals = tracks_.positions * Matrix(points_, 1, 1);
    information_ = Matrix(frames_, size_ * size_);
    evidence_ = tracks_.positions * by_point;
    for (int t = 0; t < frames_; ++t) {
      const View block = information_.Rows(t, 1).Reshaped(size_, size_);
      Unpack(packed[t], block);
      Multiply(Transposed(sums.Rows(t, 1)), sums.Rows(t, 1), block, -1 / counts_[t][0], 1);
      Multiply(totals.Rows(2 * t, 2), sums.Rows(t, 1), evidence_.Rows(2 * t, 2), -1 / counts_[t][0],
               1);
    }
  }

  MarkovPrior FitPrior() {
    Matrix state = covariance_;
    Multiply(Transposed(Weights()), Weights(), state, 0.5 / frames_, 1);
    Matrix step = StepMoment(Weights(), 2);
    AddScaled(step, 1, step_covariance_);
    AddToDiagonal(state, kLeastWeightVariance * noise_);
    AddToDiagonal(step, 2 * kLeastWeightVariance * noise_);
    return FitMarkovPrior(state, step, kPersistencePooling);
  }

  // Returns what the weights' uncertainty adds to the expected squared residual.
  double InferWeights() {
    noise_ = std::max(noise_, kLastNoise * variance_);
    const MarkovPrior prior = FitPrior();
    for (int t = 0; t < frames_; ++t) {
      Copy(t == 0 || t == frames_ - 1 ? prior.end : prior.inner, chain_.Diagonal(t));
      if (t > 0) Copy(prior.coupling, chain_.Lower(t - 1));
    }
    AddScaled(chain_.diagonal, 1 / noise_, information_);
    Copy(evidence_, chain_.vectors);
    Scale(chain_.vectors, 1 / noise_);
    chain_.Solve();
    Multiply(Matrix(1, frames_, 1.0 / frames_), chain_.diagonal, covariance_);
    Matrix cross(size_, size_);
    Multiply(Matrix(1, frames_ - 1, 1.0 / frames_), chain_.lower, cross);
    // The end frames take part in one step only. Counted twice, the variance of a direction that
    // nothing pins down would grow with every iteration.
    Scale(step_covariance_, 0);
    for (const int t : {0, frames_ - 1})
      AddScaled(step_covariance_, -1.0 / frames_, chain_.Diagonal(t));
    AddStepCovariance(step_covariance_, covariance_, cross);
    return 2 * Dot(information_, chain_.diagonal);
  }

  // Returns the residuals, which are zero where nothing is seen.
  Matrix FitShifts() {
    Matrix residual = tracks_.positions;
    Multiply(Weights(), patterns_, residual, -1, 1);
    for (int row = 0; row < 2 * frames_; ++row) {
      const ConstView seen = tracks_.seen.Rows(row / 2, 1);
      const double shift = Dot(residual.Rows(row, 1), seen) / counts_[row / 2][0];
      for (int j = 0; j < points_; ++j) residual[row][j] = seen[0][j] * (residual[row][j] - shift);
      shifts_[row][0] = shift;
    }
    return residual;
  }

  void FitPatterns(const Matrix& residual) {
    Matrix moments(frames_, PackedSize(size_));
    Matrix spreads(frames_, PackedSize(size_));
    Matrix block(size_, size_);
    for (int t = 0; t < frames_; ++t) {
      Multiply(Transposed(chain_.Vectors(t)), chain_.Vectors(t), block);
      Pack(block, moments[t]);
      Pack(chain_.Diagonal(t), spreads[t]);
    }
    moments = Transposed(tracks_.seen) * moments;
    spreads = Transposed(tracks_.seen) * spreads;

    Matrix right = Transposed(residual) * Weights();
    Matrix by_point = TransposedCopy(patterns_);
    for (int j = 0; j < points_; ++j) {
      Unpack(moments[j], block);
      Multiply(by_point.Rows(j, 1), block, right.Rows(j, 1), 1, 1);
      AddScaled(moments.Rows(j, 1), 2, spreads.Rows(j, 1));
      Unpack(moments[j], block);
      // The entries of orthonormal patterns have a variance of 1 / points.
      AddToDiagonal(block, std::max(noise_, kLastNoise * variance_) * points_);
      Invert(block);
      Multiply(right.Rows(j, 1), block, by_point.Rows(j, 1));
    }

    SetPatterns(TransposedCopy(by_point));
    const Matrix change = patterns_ * by_point;
    Copy(Weights() * Transposed(change), Weights());
    covariance_ = change * covariance_ * Transposed(change);
    step_covariance_ = change * step_covariance_ * Transposed(change);
  }

  const Tracks& tracks_;
  int frames_;
  int points_;
  int size_;
  Matrix counts_;
  Matrix shifts_;
  Matrix patterns_;  // Orthonormal rows that sum to zero.
  Matrix information_;
  Matrix evidence_;
  Matrix covariance_;       // Of a frame's weights, averaged over frames.
  Matrix step_covariance_;  // Likewise of their change to the next frame.
  Chain chain_;
  double variance_ = 0;
  double noise_ = 0;
};

}  // namespace

Matrix CompleteTracks(const Tracks& tracks, Progress& progress) {
  if (tracks.Complete()) return tracks.positions;
  const int points = tracks.num_points();
  std::vector<Stage> stages = {{points <= kMaxPointsInFull ? points - 1 : kLearnedPatterns}};
  double first_noise = 1;
  if (HasLongGaps(tracks)) {
    // With many patterns, a track that comes or goes can do anything while it is unseen, and EM
    // keeps its first guess. So fewer patterns, which are cheap to iterate, make that guess.
    const int patterns = std::clamp(points / 2, kRigidStage.patterns, kLearnedPatterns);
    stages = {kRigidStage, {patterns}};
    if (patterns > kOneModeStage.patterns) stages.insert(stages.begin() + 1, kOneModeStage);
    first_noise = kFirstRigidNoise;
  }
  for (const Stage& stage : stages) progress.AddWork(stage.iterations);

  Matrix filled = Interpolated(tracks);
  for (const auto [patterns, iterations, last_noise] : stages) {
    Completion completion(tracks, std::move(filled), patterns);
    for (int i = 0; i < iterations; ++i) {
      completion.Iterate(first_noise * std::pow(last_noise / first_noise, i / (iterations - 1.0)));
      progress.Advance();
    }
    first_noise = std::min(kNoiseRise * completion.RelativeNoise(), 1.0);
    filled = completion.Filled();
  }
  return filled;
}

}  // namespace rotofold::lift
