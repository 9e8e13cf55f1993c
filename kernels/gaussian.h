#pragma once

#include "kernels/runtime/kernel.h"

namespace rotofold {

// exp(-(dx^2 + dy^2) / 2), cut to zero below 1e-20 so that no later product is a slow denormal.
KERNEL_FN Double Gaussian(Double dx, Double dy) {
  const Double exponent = -0.5 * (dx * dx + dy * dy);
  return Select(exponent > -46.0, BoundedExp(Max(exponent, -46.0)), 0.0);
}

}  // namespace rotofold
