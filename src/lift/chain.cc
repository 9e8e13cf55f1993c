#include "lift/chain.h"

#include <algorithm>
#include <cmath>

#include "lift/decompose.h"

namespace rotofold::lift {
namespace {

constexpr double kMaxPersistence = 0.9999;
// Of the largest variance. Below it, rounding decides an eigenvalue.
constexpr double kLeastVariance = 1e-14;

// The variance of x(t) - persistence x(t - 1), if x has a variance of 1 and its step of `change`.
double Innovation(double persistence, double change) {
  return std::pow(1 - persistence, 2) + persistence * std::max(change, 0.0);
}

// The likeliest single persistence for all directions.
double SharedPersistence(const std::vector<double>& changes) {
  double persistence = 0;
  for (int round = 0; round < 20; ++round) {
    double sum = 0;
    double total = 0;
    for (const double change : changes) {
      sum += (1 - change / 2) / Innovation(persistence, change);
      total += 1 / Innovation(persistence, change);
    }
    persistence = std::clamp(sum / total, 0.0, kMaxPersistence);
  }
  return persistence;
}

}  // namespace

Chain::Chain(int frames, int size, int sides, bool coupled)
    : size(size),
      diagonal(frames, size * size),
      lower(coupled ? frames - 1 : 0, size * size),
      vectors(frames, sides * size) {}

void Chain::Solve() {
  const int frames = diagonal.rows();
  Matrix block(size, size);
  Matrix vector(Vectors(0));
  for (int t = 0; t < frames; ++t) {
    Invert(Diagonal(t));
    Copy(Vectors(t), vector);
    Multiply(vector, Diagonal(t), Vectors(t));
    if (t >= lower.rows()) continue;
    Copy(Lower(t), block);
    Multiply(block, Diagonal(t), Lower(t));
    Multiply(Lower(t), Transposed(block), Diagonal(t + 1), -1, 1);
    Multiply(vector, Transposed(Lower(t)), Vectors(t + 1), -1, 1);
  }
  for (int t = lower.rows() - 1; t >= 0; --t) {
    Copy(Lower(t), block);
    Multiply(Vectors(t + 1), block, Vectors(t), -1, 1);
    Multiply(Diagonal(t + 1), block, Lower(t), -1);
    Multiply(Transposed(block), Lower(t), Diagonal(t), -1, 1);
  }
}

MarkovPrior FitMarkovPrior(const Matrix& state, const Matrix& step, double pooling) {
  const int size = state.rows();
  Spectrum whitening = SymmetricEigen(state);
  for (int i = 0; i < size; ++i) {
    const double variance = std::max(whitening.values[i], kLeastVariance * whitening.values[0]);
    Scale(whitening.vectors.Rows(i, 1), 1 / std::sqrt(variance));
  }
  const Spectrum steps = SymmetricEigen(whitening.vectors * step * Transposed(whitening.vectors));
  const Matrix directions = steps.vectors * whitening.vectors;

  const double shared = SharedPersistence(steps.values);
  MarkovPrior prior{directions, directions, directions};
  for (int i = 0; i < size; ++i) {
    const double change = std::max(steps.values[i], 0.0);
    const double own = std::clamp(1 - change / 2, 0.0, kMaxPersistence);
    const double persistence = 1 - std::pow(1 - own, 1 - pooling) * std::pow(1 - shared, pooling);
    const double innovation = Innovation(persistence, change);
    Scale(prior.end.Rows(i, 1), 1 / innovation);
    Scale(prior.inner.Rows(i, 1), (1 + persistence * persistence) / innovation);
    Scale(prior.coupling.Rows(i, 1), -persistence / innovation);
  }
  for (Matrix* block : {&prior.end, &prior.inner, &prior.coupling}) {
    *block = Transposed(directions) * *block;
  }
  return prior;
}

Matrix StepMoment(ConstView rows, int lag) {
  Matrix steps(rows.Rows(lag, rows.rows - lag));
  AddScaled(steps, -1, rows.Rows(0, steps.rows()));
  Matrix moment = Transposed(steps) * steps;
  Scale(moment, 1.0 / rows.rows);
  return moment;
}

void AddStepCovariance(View step, const Matrix& covariance, const Matrix& cross) {
  AddScaled(step, 2, covariance);
  AddScaled(step, -1, cross);
  AddScaled(step, -1, TransposedCopy(cross));
}

}  // namespace rotofold::lift
