#include "kernels/covariance.h"

#include "kernels/gaussian.h"

namespace rotofold {

KERNEL_FN void Run(const CovarianceKernel& k, Elements at) {
  for (int i = at.x, end = at.x + at.count; i < end; i += kDoubleLanes) {
    const Double dx = Load(k.points.x + i, end - i) - k.centers.x[at.y];
    const Double dy = Load(k.points.y + i, end - i) - k.centers.y[at.y];
    Store(k.alpha * Gaussian(dx, dy) + Select(Iota<double>(i) == at.y, k.diagonal, 0.0),
          k.matrix.At(at.y, i), end - i);
  }
}
ROTOFOLD_ELEMENT_KERNEL(CovarianceKernel);

KERNEL_FN void Run(const CovarianceGradientKernel& k, Elements at) {
  const int size = k.weights.columns;
  const int first = at.y * k.band_height, last = Min(first + k.band_height, k.weights.rows);
  for (int i = at.x, end = at.x + at.count; i < end; i += kDoubleLanes) {
    const Double x = Load(k.points.x + i, end - i), y = Load(k.points.y + i, end - i);
    Double by_x = 0, by_y = 0;
    for (int j = first; j < last; ++j) {
      const Double pull = Load(k.weights.At(j, i), end - i) * Load(k.covariance.At(j, i), end - i);
      by_x += pull * (k.centers.x[j] - x);
      by_y += pull * (k.centers.y[j] - y);
    }
    Store(by_x, k.sums + 2 * at.y * size + i, end - i);
    Store(by_y, k.sums + (2 * at.y + 1) * size + i, end - i);
  }
}
ROTOFOLD_ELEMENT_KERNEL(CovarianceGradientKernel);

}  // namespace rotofold
