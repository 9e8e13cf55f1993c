#include "lift/decompose.h"

#include <algorithm>
#include <cmath>

#include <Eigen/Eigenvalues>

#include "compute/algebra.h"
#include "compute/device.h"

namespace rotofold::lift {
namespace {

// Up to this size, launching a kernel costs more than the arithmetic.
constexpr int kLargestSweep = 10;
constexpr int kSpareDirections = 8;
constexpr int kPowerSteps = 3;
// Of a row's squared length. If no more is left of it, that is rounding, and any direction will do.
constexpr double kDependent = 1e-26;

void Sweep(View a) {
  const int n = a.rows;
  for (int k = 0; k < n; ++k) {
    double* pivot_row = a[k];
    if (!(pivot_row[k] > 0)) throw Degenerate();
    const double inverse = 1 / pivot_row[k];
    pivot_row[k] = 1;
    for (int j = 0; j < n; ++j) pivot_row[j] *= inverse;
    for (int i = 0; i < n; ++i) {
      if (i == k) continue;
      double* row = a[i];
      const double factor = row[k];
      row[k] = 0;
      for (int j = 0; j < n; ++j) row[j] -= factor * pivot_row[j];
    }
  }
}

}  // namespace

void Invert(View a) {
  const int n = a.rows;
  if (n <= kLargestSweep) return Sweep(a);
  Algebra& algebra = CpuDevice().algebra();
  Matrix root(a);
  const MatrixView lower = {root[0], n, n, n};
  if (!algebra.InvertCholesky(lower)) throw Degenerate();
  algebra.Multiply({.result = {a.data, n, n, n},
                    .left = lower.AsLower().Transposed(),
                    .right = lower.AsLower(),
                    .upper_only = true});
  for (int i = 1; i < n; ++i) {
    for (int j = 0; j < i; ++j) a[i][j] = a[j][i];
  }
}

Matrix Inverse(ConstView a) {
  Matrix inverse(a);
  Invert(inverse);
  return inverse;
}

Spectrum SymmetricEigen(ConstView a) {
  const int n = a.rows;
  const Eigen::MatrixXd copy = Eigen::MatrixXd::Map(a.data, n, n);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(copy);
  if (solver.info() != Eigen::Success) throw Degenerate();
  Spectrum result{std::vector<double>(n), Matrix(n, n)};
  for (int i = 0; i < n; ++i) {
    result.values[i] = solver.eigenvalues()[n - 1 - i];
    std::copy_n(&solver.eigenvectors()(0, n - 1 - i), n, result.vectors[i]);
  }
  return result;
}

Matrix OrthonormalRows(Matrix a) {
  unsigned seed = 0;
  for (int i = 0; i < a.rows(); ++i) {
    const View row = a.Rows(i, 1);
    const ConstView earlier = a.Rows(0, i);
    // Gram-Schmidt, repeated while it cancels most of the row.
    for (double size = 0; size < 0.5;) {
      if (SquaredNorm(row) == 0) Copy(RandomMatrix(1, a.cols(), ++seed), row);
      Scale(row, 1 / std::sqrt(SquaredNorm(row)));
      for (int k = 0; k < i; ++k) AddScaled(row, -Dot(row, earlier.Rows(k, 1)), earlier.Rows(k, 1));
      size = SquaredNorm(row);
      if (size < kDependent) Scale(row, 0);
    }
    Scale(row, 1 / std::sqrt(SquaredNorm(row)));
  }
  return a;
}

Spectrum LeadingSingular(ConstView a, int count) {
  const int rank = std::min(a.rows, a.cols);
  const int block = std::min(count + kSpareDirections, rank);
  count = std::min(count, rank);
  Matrix basis = OrthonormalRows(RandomMatrix(block, a.rows, 1) * a);
  for (int step = 0; block < rank && step < kPowerSteps; ++step) {
    basis = OrthonormalRows(OrthonormalRows(basis * Transposed(a)) * a);
  }
  const Matrix projected = basis * Transposed(a);
  Spectrum result = SymmetricEigen(projected * Transposed(projected));
  result.values.resize(count);
  for (double& value : result.values) value = std::sqrt(std::max(value, 0.0));
  result.vectors = result.vectors.Rows(0, count) * basis;
  return result;
}

}  // namespace rotofold::lift
