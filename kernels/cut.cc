#include "kernels/cut.h"
#include "kernels/runtime/kernel.h"

namespace rotofold {

KERNEL_FN void Run(const CutFluxKernel& k, Elements at) {
  const int pixel = k.runs[at.y] + at.x;
  const Float here = Load(k.extrapolated + pixel);
  const Float x = Load(k.flux_x + pixel) + k.dual_step * (Load(k.extrapolated + pixel + 1) - here);
  const Float y =
      Load(k.flux_y + pixel) + k.dual_step * (Load(k.extrapolated + pixel + k.stride) - here);
  const Float load_x = x / Load(k.cost_x + pixel);
  const Float load_y = y / Load(k.cost_y + pixel);
  const Float shrink = 1.0f / Sqrt(Max(load_x * load_x + load_y * load_y, 1.0f));
  Store(shrink * x, k.flux_x + pixel);
  Store(shrink * y, k.flux_y + pixel);
}
ROTOFOLD_ELEMENT_KERNEL(CutFluxKernel);

KERNEL_FN void Run(const CutCoverageKernel& k, Elements at) {
  const int pixel = k.runs[at.y] + at.x;
  const Float divergence = Load(k.flux_x + pixel) - Load(k.flux_x + pixel - 1) +
                           Load(k.flux_y + pixel) - Load(k.flux_y + pixel - k.stride);
  const Float before = Load(k.coverage + pixel);
  const Float pull = Load(k.log_odds + pixel) + divergence + 0.5f * k.softness;
  const float damping = 1.0f / (1.0f + k.primal_step * k.softness);
  const Float after = Clamp(damping * (before + k.primal_step * pull), 0.0f, 1.0f);
  Store(after, k.coverage + pixel);
  Store(after + after - before, k.extrapolated + pixel);
}
ROTOFOLD_ELEMENT_KERNEL(CutCoverageKernel);

}  // namespace rotofold
