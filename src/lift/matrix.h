#pragma once

#include <cstddef>
#include <span>
#include <vector>

// Row-major matrices of doubles for the CPU. An index such as (3 * frame + axis, point)
// can be read as (frame, axis * points + point) by Reshaped, which turns sums over frames or points
// into single products.

namespace rotofold::lift {

// Rows that lie one after another in memory that something else owns.
template <typename T>
struct BasicView {
  T* data = nullptr;
  int rows = 0;
  int cols = 0;

  std::size_t size() const { return static_cast<std::size_t>(rows) * cols; }
  T* operator[](int row) const { return data + static_cast<std::size_t>(row) * cols; }
  BasicView Rows(int first, int count) const { return {(*this)[first], count, cols}; }
  BasicView Reshaped(int new_rows, int new_cols) const { return {data, new_rows, new_cols}; }
  operator BasicView<const double>() const { return {data, rows, cols}; }
};
using View = BasicView<double>;
using ConstView = BasicView<const double>;

class Matrix {
 public:
  Matrix() = default;
  Matrix(int rows, int cols, double value = 0);
  explicit Matrix(ConstView view);

  int rows() const { return rows_; }
  int cols() const { return cols_; }
  std::span<double> values() { return values_; }
  std::span<const double> values() const { return values_; }
  double* operator[](int row) { return Rows(row, 1).data; }
  const double* operator[](int row) const { return Rows(row, 1).data; }

  operator View() { return {values_.data(), rows_, cols_}; }
  operator ConstView() const { return {values_.data(), rows_, cols_}; }
  View Rows(int first, int count) { return View(*this).Rows(first, count); }
  ConstView Rows(int first, int count) const { return ConstView(*this).Rows(first, count); }
  View Reshaped(int rows, int cols) { return {values_.data(), rows, cols}; }
  ConstView Reshaped(int rows, int cols) const { return {values_.data(), rows, cols}; }

  bool operator==(const Matrix&) const = default;

 private:
  int rows_ = 0;
  int cols_ = 0;
  std::vector<double> values_;
};

// One side of a product.
struct Factor {
  Factor(const Matrix& matrix) : view(matrix) {}
  template <typename T>
  Factor(BasicView<T> view, bool transposed = false) : view(view), transposed(transposed) {}

  int rows() const { return transposed ? view.cols : view.rows; }
  int cols() const { return transposed ? view.rows : view.cols; }

  ConstView view;
  bool transposed = false;
};
inline Factor Transposed(ConstView view) { return {view, true}; }

// out = scale * a * b + keep * out.
void Multiply(Factor a, Factor b, View out, double scale = 1, double keep = 0);
Matrix operator*(Factor a, Factor b);

Matrix Identity(int size);
Matrix TransposedCopy(ConstView a);
// The rows of `top`, then those of `bottom`.
Matrix Stacked(ConstView top, ConstView bottom);
// Repeatable values of mean 0 and variance 1.
Matrix RandomMatrix(int rows, int cols, unsigned seed);

// These treat their arguments as flat lists of the same length.
void Copy(ConstView from, View to);
void AddScaled(View to, double scale, ConstView from);
void Scale(View a, double scale);
double Dot(ConstView a, ConstView b);
inline double SquaredNorm(ConstView a) { return Dot(a, a); }

double Trace(ConstView a);
void AddToDiagonal(View a, double value);
// Subtracts each row's mean, and returns the means as a column.
Matrix CenterRows(View a);

}  // namespace rotofold::lift
