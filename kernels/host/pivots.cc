#include "kernels/host/pivots.h"

#include <algorithm>

#include "kernels/gaussian.h"

namespace rotofold {

KERNEL_FN void Run(const PivotsKernel& k, const Block&) {
  constexpr int kVectors = 4;  // Independent sums, to hide the latency of each.
  const int n = k.factor.columns;
  std::fill_n(k.residuals, n, 1.0);
  int rank = 0, pivot = 0;
  for (double total = n; rank < k.factor.rows && total > k.tolerance * n; ++rank) {
    k.pivots[rank] = pivot;
    const double shrink = 1 / Sqrt(k.residuals[pivot]);
    Double sum = 0, largest = 0;
    for (int first = 0; first < n; first += kVectors * kDoubleLanes) {
      Double explained[kVectors] = {0, 0, 0, 0};
      for (int j = 0; j < rank; ++j) {
        const double* row = k.factor.At(j, 0);
        KERNEL_UNROLL for (int v = 0; v < kVectors; ++v) {
          const int i = first + v * kDoubleLanes;
          explained[v] += row[pivot] * Load(row + i, n - i);
        }
      }
      KERNEL_UNROLL for (int v = 0; v < kVectors; ++v) {
        const int i = first + v * kDoubleLanes;
        const Double dx = Load(k.points.x + i, n - i) - k.points.x[pivot];
        const Double dy = Load(k.points.y + i, n - i) - k.points.y[pivot];
        const Double entry = shrink * (Gaussian(dx, dy) - explained[v]);
        const Double residual = Max(Load(k.residuals + i, n - i) - entry * entry, 0.0);
        Store(entry, k.factor.At(rank, i), n - i);
        Store(residual, k.residuals + i, n - i);
        sum += residual;
        largest = Max(largest, residual);
      }
    }
    total = SumOfLanes(sum);
    pivot = std::find(k.residuals, k.residuals + n - 1, MaxOfLanes(largest)) - k.residuals;
  }
  *k.rank = rank;
}
ROTOFOLD_BLOCK_KERNEL(PivotsKernel);

}  // namespace rotofold
