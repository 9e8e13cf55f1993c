#pragma once

#include <optional>

#include "lift/low_rank.h"

namespace rotofold::lift {

// The one shape, and the poses, that best explain the tracks through `lens`. Nothing if the images
// have no depth in them at all.
std::optional<LowRankModel> FitRigid(const Tracks& tracks, const Lens& lens, Progress& progress);

// Adjust, and then again from the mirror image, keeping the better. They differ only in
// perspective.
double AdjustEitherWay(const Tracks& tracks, const Lens& lens, const Smoothness& smoothness,
                       const AdjustOptions& options, LowRankModel& model, Progress& progress);

Reconstruction Assemble(const Tracks& tracks, const Lens& lens, const LowRankModel& model);

}  // namespace rotofold::lift
