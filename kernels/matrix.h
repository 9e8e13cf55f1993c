#pragma once

#include "kernels/matrix_view.h"

// Element kernels on matrices that are stored row by row, launched over Grid{columns, rows}.

namespace rotofold {

// matrix = diagonal * I.
struct IdentityKernel {
  static constexpr const char* kName = "identity";
  MatrixView matrix;
  double diagonal;
};

// `from` may be a transposed view.
struct CopyKernel {
  static constexpr const char* kName = "copy";
  MatrixView matrix, from;
};

// Copies the upper triangle onto the lower.
struct MirrorKernel {
  static constexpr const char* kName = "mirror";
  MatrixView matrix;
};

// Launched over Grid{columns, bands}: each column's sum of squares within each band of rows.
struct ColumnSquaresKernel {
  static constexpr const char* kName = "column_squares";
  MatrixView matrix;
  int band_height;
  double* sums;  // Band by band.
};

}  // namespace rotofold
