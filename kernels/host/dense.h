#pragma once

#include "kernels/matrix_view.h"

// The CPU's counterparts of cuBLAS and cuSOLVER. Kernels in this folder assume a single worker.

namespace rotofold {

// Each block computes one tile of the result. Tiles are numbered row by row.
struct ProductKernel {
  static constexpr const char* kName = "product";
  Product product;
  int tile_height, tile_width, tiles_across;
};

// Algebra::InvertCholesky for a small matrix. The logarithm is not finite if it fails.
struct InvertCholeskyKernel {
  static constexpr const char* kName = "invert_cholesky";
  static constexpr int kMaxSize = 32;
  MatrixView matrix;
  double* log_determinant;
};

}  // namespace rotofold
