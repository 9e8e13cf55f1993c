#include "kernels/self_test.h"

#include "kernels/runtime/kernel.h"

namespace rotofold {

KERNEL_FN void Run(const LaneTestKernel& k, Elements at) {
  const int place = at.y * k.width + at.x;
  const Float v = Load(k.input + place, at.count);
  const Int x = Iota(at.x);

  Float halved = Abs(v);
  Int halvings = 0;
  for (Mask large = halved >= 1.0f; Any(large); large = halved >= 1.0f) {
    halved = Select(large, 0.5f * halved, halved);
    halvings += Select(large, 1, 0);
  }
  const Float results[LaneTestKernel::kResults] = {
      Exp(-Abs(v)) + Log(1.0f + v * v) - Sqrt(Abs(v)) / 3.0f,
      Floor(v) + 100.0f * Round(v) + 0.25f * ToFloat(ToInt(v)),
      Clamp(v, -2.0f, 3.0f) + CopySign(10.0f, v),
      Select((v > 1.0f && x <= 20) || !(x != 30), v, -1.0f),
      Gather(k.input + at.y * k.width, Max(k.width - 1 - x, 0)),
      ToFloat(halvings)};
  for (int i = 0; i < LaneTestKernel::kResults; ++i) {
    Store(results[i], k.results + i * k.width * k.height + place, at.count);
  }
}
ROTOFOLD_ELEMENT_KERNEL(LaneTestKernel);

KERNEL_FN void Run(const BlockTestKernel& k, const Block& block) {
  double* row = k.rows + block.index() * k.width;
  auto* copy = block.shared<double>();
  Double part = 0;
  for (int x = block.worker() * kDoubleLanes; x < k.width; x += block.workers() * kDoubleLanes) {
    const Double v = Load(row + x, k.width - x);
    Store(v, copy + x, k.width - x);
    part += v;
  }
  const double sum = block.Sum(SumOfLanes(part));
  for (int x = block.worker(); x < k.width; x += block.workers()) {
    row[x] = copy[k.width - 1 - x] / sum;
  }
}
ROTOFOLD_BLOCK_KERNEL(BlockTestKernel);

}  // namespace rotofold
