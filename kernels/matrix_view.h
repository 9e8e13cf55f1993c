#pragma once

#include <cstddef>

namespace rotofold {

// Part of an array of doubles on some device. One of the two strides is 1.
struct MatrixView {
  double* data = nullptr;
  int rows = 0;
  int columns = 0;
  std::ptrdiff_t row_stride = 0;
  std::ptrdiff_t column_stride = 1;
  // Promises that products may use to skip work. The zeros are stored all the same.
  bool lower_triangular = false;
  bool upper_triangular = false;

  constexpr double* At(int row, int column) const {
    return data + row * row_stride + column * column_stride;
  }
  constexpr MatrixView Part(int row, int column, int height, int width) const {
    return {At(row, column), height, width, row_stride, column_stride};
  }
  constexpr MatrixView Transposed() const {
    return {data, columns, rows, column_stride, row_stride, upper_triangular, lower_triangular};
  }
  constexpr MatrixView AsLower() const {
    return {data, rows, columns, row_stride, column_stride, true};
  }
};

// result = scale * left * right + keep * result. The result is stored row by row, and is not read
// if keep is 0.
struct Product {
  MatrixView result, left, right;
  double scale = 1;
  double keep = 0;
  // The result is symmetric, and what ends up below its diagonal does not matter.
  bool upper_only = false;
};

}  // namespace rotofold
