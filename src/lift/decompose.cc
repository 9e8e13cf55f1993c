#include "lift/decompose.h"

#include <algorithm>
#include <cmath>

#include "lift/lapack.h"

namespace rotofold::lift {
namespace {

// Up to this size, a call to LAPACK costs more than the arithmetic.
constexpr int kLargestSweep = 10;
constexpr int kSpareDirections = 8;
constexpr int kPowerSteps = 3;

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
  int status = 0;
  LoadLapack().potrf("L", &n, a.data, &n, &status, 1);
  if (status == 0) LoadLapack().potri("L", &n, a.data, &n, &status, 1);
  if (status != 0) throw Degenerate();
  for (int i = 1; i < n; ++i) {
    for (int j = 0; j < i; ++j) a[i][j] = a[j][i];
  }
}

Matrix Inverse(ConstView a) {
  Matrix inverse(a);
  Invert(inverse);
  return inverse;
}

bool SolveBanded(View band, View right) {
  const int width = band.cols - 1;
  const int one = 1;
  int status = 0;
  LoadLapack().pbsv("L", &band.rows, &width, &one, band.data, &band.cols, right.data, &band.rows,
                    &status, 1);
  return status == 0;
}

Spectrum SymmetricEigen(ConstView a) {
  const int n = a.rows;
  Spectrum result{std::vector<double>(n), Matrix(a)};
  const int work_size = 1 + 6 * n + 2 * n * n;
  const int index_size = 3 + 5 * n;
  std::vector<double> work(work_size);
  std::vector<int> indices(index_size);
  int status = 0;
  LoadLapack().syevd("V", "L", &n, result.vectors[0], &n, result.values.data(), work.data(),
                     &work_size, indices.data(), &index_size, &status, 1, 1);
  if (status != 0) throw Degenerate();
  std::ranges::reverse(result.values);
  for (int i = 0; i < n / 2; ++i) {
    std::swap_ranges(result.vectors[i], result.vectors[i] + n, result.vectors[n - 1 - i]);
  }
  return result;
}

Matrix OrthonormalRows(Matrix a) {
  const int count = a.rows();
  const int length = a.cols();
  const int work_size = 64 * count;
  std::vector<double> reflectors(count);
  std::vector<double> work(work_size);
  int status = 0;
  LoadLapack().geqrf(&length, &count, a[0], &length, reflectors.data(), work.data(), &work_size,
                     &status);
  LoadLapack().orgqr(&length, &count, &count, a[0], &length, reflectors.data(), work.data(),
                     &work_size, &status);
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
