#include "lift/matrix.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "compute/algebra.h"
#include "compute/device.h"

namespace rotofold::lift {

Matrix::Matrix(int rows, int cols, double value)
    : rows_(rows), cols_(cols), values_(static_cast<std::size_t>(rows) * cols, value) {}

Matrix::Matrix(ConstView view)
    : rows_(view.rows), cols_(view.cols), values_(view.data, view.data + view.size()) {}

void Multiply(Factor a, Factor b, View out, double scale, double keep) {
  const auto side = [](const Factor& factor) {
    // The kernels only read a factor.
    const MatrixView view = {const_cast<double*>(factor.view.data), factor.view.rows,
                             factor.view.cols, factor.view.cols};
    return factor.transposed ? view.Transposed() : view;
  };
  CpuDevice().algebra().Multiply(
      {{out.data, a.rows(), b.cols(), b.cols()}, side(a), side(b), scale, keep});
}

Matrix operator*(Factor a, Factor b) {
  Matrix product(a.rows(), b.cols());
  Multiply(a, b, product);
  return product;
}

Matrix Identity(int size) {
  Matrix identity(size, size);
  AddToDiagonal(identity, 1);
  return identity;
}

Matrix TransposedCopy(ConstView a) {
  Matrix result(a.cols, a.rows);
  for (int i = 0; i < a.rows; ++i) {
    for (int j = 0; j < a.cols; ++j) result[j][i] = a[i][j];
  }
  return result;
}

Matrix Stacked(ConstView top, ConstView bottom) {
  Matrix result(top.rows + bottom.rows, top.cols);
  Copy(top, result);
  Copy(bottom, result.Rows(top.rows, bottom.rows));
  return result;
}

Matrix RandomMatrix(int rows, int cols, unsigned seed) {
  // The standard fixes this generator's output, but not that of its distributions.
  std::mt19937 generator(seed);
  const auto uniform = [&] { return static_cast<double>(generator()) / std::mt19937::max(); };
  Matrix result(rows, cols);
  for (double& value : result.values()) {
    for (int i = 0; i < 3; ++i) value += 2 * uniform() - 1;
  }
  return result;
}

void Copy(ConstView from, View to) { std::copy_n(from.data, from.size(), to.data); }

void AddScaled(View to, double scale, ConstView from) {
  for (std::size_t i = 0; i < from.size(); ++i) to.data[i] += scale * from.data[i];
}

void Scale(View a, double scale) {
  for (double& value : std::span(a.data, a.size())) value *= scale;
}

double Dot(ConstView a, ConstView b) {
  return std::transform_reduce(a.data, a.data + a.size(), b.data, 0.0);
}

double Trace(ConstView a) {
  double sum = 0;
  for (int i = 0; i < a.rows; ++i) sum += a[i][i];
  return sum;
}

void AddToDiagonal(View a, double value) {
  for (int i = 0; i < a.rows; ++i) a[i][i] += value;
}

Matrix CenterRows(View a) {
  Matrix means(a.rows, 1);
  for (int i = 0; i < a.rows; ++i) {
    const double mean = std::reduce(a[i], a[i] + a.cols) / a.cols;
    for (double& value : std::span(a[i], a.cols)) value -= mean;
    means[i][0] = mean;
  }
  return means;
}

}  // namespace rotofold::lift
