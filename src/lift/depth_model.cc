#include "lift/depth_model.h"

#include <algorithm>

#include "lift/decompose.h"

namespace rotofold::lift {
namespace {

constexpr int kAlignRounds = 2;
// A Student distribution's degrees of freedom, for each dimension.
constexpr double kTail = 0.1;
constexpr double kPersistencePooling = 0.3;

// Between a 3n by 3n matrix and its nine n by n blocks, one in each row.
Matrix ToBlocks(const Matrix& whole) {
  const int n = whole.rows() / 3;
  Matrix blocks(9, n * n);
  for (int block = 0; block < 9; ++block) {
    for (int i = 0; i < n; ++i) {
      std::copy_n(whole[block / 3 * n + i] + block % 3 * n, n, blocks[block] + i * n);
    }
  }
  return blocks;
}

void FromBlocks(const Matrix& blocks, Matrix& whole) {
  const int n = whole.rows() / 3;
  for (int block = 0; block < 9; ++block) {
    for (int i = 0; i < n; ++i) {
      std::copy_n(blocks[block] + i * n, n, whole[block / 3 * n + i] + block % 3 * n);
    }
  }
}

// Row t is the outer product of the lines of sight on frames t + lag and t.
Matrix SightProducts(const std::vector<Pose>& poses, int lag) {
  Matrix products(static_cast<int>(poses.size()) - lag, 9);
  for (int t = 0; t < products.rows(); ++t) {
    for (int i = 0; i < 9; ++i) {
      products[t][i] = poses[t + lag].rotation[2][i / 3] * poses[t].rotation[2][i % 3];
    }
  }
  return products;
}

// Removes the directions `rows`, which are orthonormal, from both sides of `a`.
void ProjectOut(const Matrix& rows, Matrix& a) {
  Multiply(a * Transposed(rows), rows, a, -1, 1);
  Multiply(Transposed(rows), rows * a, a, -1, 1);
}

}  // namespace

DepthModel::DepthModel(Matrix shapes, std::vector<Pose> poses)
    : frames_(shapes.rows()),
      size_(shapes.cols() / 3),
      shapes_(std::move(shapes)),
      poses_(std::move(poses)),
      deviations_(frames_, 3 * size_),
      covariance_(3 * size_, 3 * size_),
      cross_(3 * size_, 3 * size_),
      chain_(frames_, size_, 1, false) {
  Align();
}

void DepthModel::Align() {
  Matrix mean(3, size_);
  const auto undo_poses = [&] {
    for (int t = 0; t < frames_; ++t) {
      const View aligned = deviations_.Rows(t, 1).Reshaped(3, size_);
      for (int j = 0; j < size_; ++j) SetPoint(aligned, j, poses_[t].Undo(PointOf(Shape(t), j)));
    }
  };
  for (int round = 0; round < kAlignRounds; ++round) {
    undo_poses();
    Multiply(Matrix(1, frames_, 1), deviations_, mean);
    Scale(mean, 1 / std::sqrt(SquaredNorm(mean)));
    for (int t = 0; t < frames_; ++t) {
      const Mat3 correlation = Correlation(Shape(t), mean);
      poses_[t].rotation = NearestRotation(correlation);
      poses_[t].scale = Trace(Transposed(poses_[t].rotation) * correlation);
    }
  }
  undo_poses();
  for (int t = 0; t < frames_; ++t) AddScaled(deviations_.Rows(t, 1), -1, mean);

  Matrix motions(4, 3 * size_);
  Copy(mean, motions);
  for (int axis = 0; axis < 3; ++axis) {
    const View turn = motions.Rows(axis + 1, 1).Reshaped(3, size_);
    for (int j = 0; j < size_; ++j) SetPoint(turn, j, Cross(kIdentity3[axis], PointOf(mean, j)));
  }
  similarity_ = OrthonormalRows(std::move(motions));
}

Matrix DepthModel::WithoutSimilarity(const Matrix& moment, double floor) const {
  Matrix result = moment;
  ProjectOut(similarity_, result);
  AddToDiagonal(result, floor);
  return result;
}

// Weighs frames as a heavy-tailed distribution does, so that a few odd ones do not set the model.
Matrix DepthModel::RobustDeviations() const {
  Matrix weighted = deviations_;
  if (precision_.rows() == 0) return weighted;
  const Matrix pulls = deviations_ * precision_;
  const double mean = Dot(pulls, deviations_) / frames_;
  for (int t = 0; mean > 0 && t < frames_; ++t) {
    const double distance = Dot(pulls.Rows(t, 1), deviations_.Rows(t, 1));
    Scale(weighted.Rows(t, 1), std::sqrt((1 + kTail) / (kTail + distance / mean)));
  }
  return weighted;
}

void DepthModel::Iterate(double floor, bool markov) {
  const Matrix weighted = markov ? deviations_ : RobustDeviations();
  Matrix moment = covariance_;
  Multiply(Transposed(weighted), weighted, moment, 1.0 / frames_, 1);
  state_ = WithoutSimilarity(moment, floor);
  MarkovPrior prior;
  if (markov) {
    Matrix step = StepMoment(weighted, 1);
    AddStepCovariance(step, covariance_, cross_);
    prior = FitMarkovPrior(state_, WithoutSimilarity(step, 2 * floor), kPersistencePooling);
    for (Matrix* block : {&prior.end, &prior.inner, &prior.coupling}) {
      ProjectOut(similarity_, *block);
    }
    if (chain_.lower.rows() == 0) chain_.lower = Matrix(frames_ - 1, size_ * size_);
  } else {
    precision_ = Inverse(state_);
    ProjectOut(similarity_, precision_);
    prior.end = prior.inner = precision_;
  }
  // A flat mean can turn by changing depths alone, which nothing else would then resist.
  for (Matrix* block : {&prior.end, &prior.inner}) AddToDiagonal(*block, 1);
  InferDepths(prior);
  Align();
}

void DepthModel::InferDepths(const MarkovPrior& prior) {
  const int links = prior.coupling.rows() > 0 ? frames_ - 1 : 0;
  const Matrix sights = SightProducts(poses_, 0);
  const Matrix link_sights = SightProducts(poses_, 1);
  Matrix pulls = deviations_ * prior.inner;
  Multiply(sights, ToBlocks(prior.inner), chain_.diagonal);
  if (links > 0) {
    for (const int t : {0, frames_ - 1}) {
      Multiply(deviations_.Rows(t, 1), prior.end, pulls.Rows(t, 1));
      Multiply(sights.Rows(t, 1), ToBlocks(prior.end), chain_.Diagonal(t));
    }
    const Matrix coupled = deviations_ * prior.coupling;
    AddScaled(pulls.Rows(1, links), 1, coupled.Rows(0, links));
    AddScaled(pulls.Rows(0, links), 1, coupled.Rows(1, links));
    Multiply(link_sights, ToBlocks(prior.coupling), chain_.lower);
  }
  for (int t = 0; t < frames_; ++t) {
    const ConstView pull = pulls.Rows(t, 1).Reshaped(3, size_);
    for (int j = 0; j < size_; ++j) {
      chain_.vectors[t][j] = Dot(poses_[t].rotation[2], PointOf(pull, j));
    }
  }
  chain_.Solve();
  for (int t = 0; t < frames_; ++t) {
    AddScaled({shapes_[t] + 2 * size_, 1, size_}, -poses_[t].scale, chain_.Vectors(t));
  }
  FromBlocks(Transposed(sights) * chain_.diagonal, covariance_);
  Scale(covariance_, 1.0 / frames_);
  if (links > 0) {
    FromBlocks(Transposed(link_sights) * chain_.lower, cross_);
    Scale(cross_, 1.0 / frames_);
  }
}

std::vector<double> DepthModel::Variances() const { return SymmetricEigen(state_).values; }

}  // namespace rotofold::lift
