#pragma once

#include <optional>

#include "kernels/matrix_view.h"

namespace rotofold {

// Dense linear algebra in double, on matrices in one device's memory. Safe from any thread.
class Algebra {
 public:
  virtual ~Algebra() = default;

  // The result may overlap neither factor.
  virtual void Multiply(const Product& product) = 0;

  // Reads the upper triangle of a symmetric matrix A = L L', stored row by row, and overwrites all
  // of it with the inverse of L. Returns log|A|, or nothing if A is not positive definite.
  virtual std::optional<double> InvertCholesky(const MatrixView& matrix) = 0;
};

}  // namespace rotofold
