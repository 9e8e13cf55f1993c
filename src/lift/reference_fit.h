#pragma once

#include "base/progress.h"
#include "lift/patch_model.h"

namespace rotofold::lift {

// Bends the first frame of `reference` to each frame of the tracks, from that frame alone: seen
// points stay on their lines of sight, and the patches deform as little as `model` allows. The
// result has all of the reference's points, in its units. Throws Error if a tracked point is not
// one.
Reconstruction FitReference(const Tracks& tracks, const Lens& lens, const Shapes& reference,
                            const PatchModel& model, Progress& progress);

}  // namespace rotofold::lift
