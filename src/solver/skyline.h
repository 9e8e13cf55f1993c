#pragma once

#include <span>
#include <vector>

namespace rotofold {

// A symmetric matrix whose row i is zero before column first_column[i]. Its Cholesky factor has the
// same profile, so a band in time, or along a closed curve with its wrap-round, costs linear time.
class SkylineMatrix {
 public:
  explicit SkylineMatrix(std::vector<int> first_column);
  // Row i reaches back to the start of the block before its own.
  static SkylineMatrix BlockTridiagonal(int blocks, int block_size);
  static SkylineMatrix Dense(int size) { return BlockTridiagonal(1, size); }

  int size() const { return static_cast<int>(first_column_.size()); }
  // `column` must lie between the row's first and the diagonal.
  double& operator()(int row, int column) { return values_[row_origin_[row] + column]; }

  // Adds this matrix times `x` to `product`.
  void MultiplyAdd(std::span<const double> x, std::span<double> product) const;

  // Replaces the matrix by its Cholesky factor. False if it is not positive definite.
  [[nodiscard]] bool Factorize();
  // After Factorize: replaces the right-hand side by the solution.
  void Solve(std::span<double> x) const;

 private:
  const double* Row(int row) const { return values_.data() + row_origin_[row]; }

  std::vector<int> first_column_;
  std::vector<int> row_origin_;  // Where each row's column 0 would be.
  std::vector<double> values_;
};

}  // namespace rotofold
