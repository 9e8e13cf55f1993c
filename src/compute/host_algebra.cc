#include "compute/host_algebra.h"

#include <algorithm>
#include <cmath>

#include "kernels/host/dense.h"

namespace rotofold {

void HostAlgebra::Multiply(const Product& product) {
  constexpr double kWorthThreads = 2e6;  // Multiplications.
  constexpr int kTileHeight = 288, kTileWidth = 96;
  const int rows = product.result.rows, columns = product.result.columns;
  if (rows == 0 || columns == 0) return;
  const bool small = 1.0 * rows * columns * product.left.columns < kWorthThreads;
  const int height = small ? rows : kTileHeight, width = small ? columns : kTileWidth;
  const int across = (columns + width - 1) / width, down = (rows + height - 1) / height;
  device_.Launch(ProductKernel{product, height, width, across}, Blocks{across * down});
}

// By halves, so that nearly all the work is in products. The off-diagonal block passes back and
// forth between its two places, and needs no other memory.
std::optional<double> HostAlgebra::InvertCholesky(const MatrixView& matrix) {
  constexpr int kLeaf = InvertCholeskyKernel::kMaxSize;
  if (matrix.rows <= kLeaf) {
    double log_determinant = 0;
    device_.Launch(InvertCholeskyKernel{matrix, &log_determinant}, Blocks{1});
    return std::isfinite(log_determinant) ? std::optional(log_determinant) : std::nullopt;
  }
  const int head = (matrix.rows + kLeaf) / (2 * kLeaf) * kLeaf, tail = matrix.rows - head;
  const MatrixView first = matrix.Part(0, 0, head, head),
                   last = matrix.Part(head, head, tail, tail);
  const MatrixView above = matrix.Part(0, head, head, tail),
                   below = matrix.Part(head, 0, tail, head);

  const std::optional<double> first_log = InvertCholesky(first);
  if (!first_log) return std::nullopt;
  Multiply({below, above.Transposed(), first.AsLower().Transposed()});
  Multiply({last, below, below.Transposed(), -1, 1, true});
  const std::optional<double> last_log = InvertCholesky(last);
  if (!last_log) return std::nullopt;
  Multiply({above, first.AsLower().Transposed(), below.Transposed()});
  Multiply({below, last.AsLower(), above.Transposed(), -1});
  for (int row = 0; row < head; ++row) std::fill_n(above.At(row, 0), tail, 0.0);
  return *first_log + *last_log;
}

}  // namespace rotofold
