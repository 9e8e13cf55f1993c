#include "solver/skyline.h"

#include <algorithm>
#include <cmath>

namespace rotofold {

SkylineMatrix::SkylineMatrix(std::vector<int> first_column)
    : first_column_(std::move(first_column)), row_origin_(first_column_.size()) {
  int stored = 0;
  for (int row = 0; row < size(); ++row) {
    row_origin_[row] = stored - first_column_[row];
    stored += row + 1 - first_column_[row];
  }
  values_.resize(stored);
}

SkylineMatrix SkylineMatrix::BlockTridiagonal(int blocks, int block_size) {
  std::vector<int> first_column(blocks * block_size);
  for (int row = 0; row < std::ssize(first_column); ++row) {
    first_column[row] = std::max(row / block_size - 1, 0) * block_size;
  }
  return SkylineMatrix(std::move(first_column));
}

void SkylineMatrix::MultiplyAdd(std::span<const double> x, std::span<double> product) const {
  for (int i = 0; i < size(); ++i) {
    const double* row = Row(i);
    double sum = row[i] * x[i];
    for (int j = first_column_[i]; j < i; ++j) {
      sum += row[j] * x[j];
      product[j] += row[j] * x[i];
    }
    product[i] += sum;
  }
}

// The factor's diagonal is stored as its reciprocal.
bool SkylineMatrix::Factorize() {
  for (int i = 0; i < size(); ++i) {
    double* row = values_.data() + row_origin_[i];
    for (int j = first_column_[i]; j <= i; ++j) {
      const double* other = Row(j);
      double sum = row[j];
      for (int k = std::max(first_column_[i], first_column_[j]); k < j; ++k) {
        sum -= row[k] * other[k];
      }
      if (j == i && !(sum > 0)) return false;
      row[j] = j < i ? sum * other[j] : 1 / std::sqrt(sum);
    }
  }
  return true;
}

void SkylineMatrix::Solve(std::span<double> x) const {
  for (int i = 0; i < size(); ++i) {
    const double* row = Row(i);
    double sum = x[i];
    for (int j = first_column_[i]; j < i; ++j) sum -= row[j] * x[j];
    x[i] = sum * row[i];
  }
  for (int i = size() - 1; i >= 0; --i) {
    const double* row = Row(i);
    const double solved = x[i] *= row[i];
    for (int j = first_column_[i]; j < i; ++j) x[j] -= row[j] * solved;
  }
}

}  // namespace rotofold
