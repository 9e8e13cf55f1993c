#include "kernels/matrix.h"

#include "kernels/runtime/kernel.h"

namespace rotofold {

KERNEL_FN void Run(const IdentityKernel& k, Elements at) {
  for (int x = at.x, end = at.x + at.count; x < end; x += kDoubleLanes) {
    Store(Select(Iota<double>(x) == at.y, k.diagonal, 0.0), k.matrix.At(at.y, x), end - x);
  }
}
ROTOFOLD_ELEMENT_KERNEL(IdentityKernel);

KERNEL_FN void Run(const CopyKernel& k, Elements at) {
  for (int x = at.x; x < at.x + at.count; ++x) *k.matrix.At(at.y, x) = *k.from.At(at.y, x);
}
ROTOFOLD_ELEMENT_KERNEL(CopyKernel);

KERNEL_FN void Run(const MirrorKernel& k, Elements at) {
  for (int x = at.x; x < Min(at.x + at.count, at.y); ++x)
    *k.matrix.At(at.y, x) = *k.matrix.At(x, at.y);
}
ROTOFOLD_ELEMENT_KERNEL(MirrorKernel);

KERNEL_FN void Run(const ColumnSquaresKernel& k, Elements at) {
  const int first = at.y * k.band_height, last = Min(first + k.band_height, k.matrix.rows);
  for (int x = at.x, end = at.x + at.count; x < end; x += kDoubleLanes) {
    Double sum = 0;
    for (int y = first; y < last; ++y) {
      const Double value = Load(k.matrix.At(y, x), end - x);
      sum += value * value;
    }
    Store(sum, k.sums + at.y * k.matrix.columns + x, end - x);
  }
}
ROTOFOLD_ELEMENT_KERNEL(ColumnSquaresKernel);

}  // namespace rotofold
