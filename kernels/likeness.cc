#include "kernels/likeness.h"
#include "kernels/runtime/kernel.h"

namespace rotofold {

KERNEL_FN void Run(const LikenessKernel& k, Elements at) {
  const int pixel = k.runs[at.y] + at.x;
  const Float luma = Load(k.color[0] + pixel);
  const Float blue = Load(k.color[1] + pixel);
  const Float red = Load(k.color[2] + pixel);
  Float likeness = 0.0f;
  Float support = 0.0f;
  for (int i = 0; i < k.num_offsets; ++i) {
    const int other = pixel + k.offsets[i];
    const Float weight = k.offset_weights[i] * Load(k.reference_weight + other);
    const Float d0 = luma - Load(k.reference[0] + other);
    const Float d1 = blue - Load(k.reference[1] + other);
    const Float d2 = red - Load(k.reference[2] + other);
    const Float spread = 1.0f + k.inverse_variance * (d0 * d0 + d1 * d1 + d2 * d2);
    likeness = likeness + weight / (spread * spread * spread);
    support = support + weight;
  }
  Store(likeness, k.likeness + pixel);
  Store(support, k.support + pixel);
}
ROTOFOLD_ELEMENT_KERNEL(LikenessKernel);

}  // namespace rotofold
