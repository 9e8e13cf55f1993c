#pragma once

#include <optional>

#include "base/progress.h"
#include "lift/reconstruction.h"

namespace rotofold::lift {

struct CoarseToFineOptions {
  // Chosen by cross-validation if not set. 0 gives the rigid solution.
  std::optional<int> modes;
  // The original method keeps the rigid solution's cameras.
  bool refine_cameras = true;
};

// The method of Bartoli, Gay-Bellile, Castellani, Peyras, Olsen and Sayd (2008). From a rigid
// solution in full perspective, modes are added one at a time, smooth in time and over the shape.
// Held-out points choose the two smoothness weights, and say when to stop.
Reconstruction LiftCoarseToFine(const Tracks& tracks, const Lens& lens,
                                const CoarseToFineOptions& options, Progress& progress);

}  // namespace rotofold::lift
