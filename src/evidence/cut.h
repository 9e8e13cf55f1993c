#pragma once

#include "compute/device.h"
#include "evidence/plane.h"

namespace rotofold {

// The region that best follows `log_odds` of being inside while keeping its boundary short and on
// the edges of `color`, as coverage from 0 to 1. All planes are over one window.
Plane CutRegion(Device& device, const Plane& log_odds, const ColorPlanes& color);

}  // namespace rotofold
