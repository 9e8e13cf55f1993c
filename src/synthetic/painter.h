#pragma once

#include "synthetic/synthetic_shot.h"

namespace rotofold {

// The footage of a generated shot. `bar` is what is hidden on the hidden frames.
std::shared_ptr<const Plate> MakePainter(const SyntheticOptions& options, PixelRect bar);

}  // namespace rotofold
