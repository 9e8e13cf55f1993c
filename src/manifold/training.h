#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/progress.h"
#include "compute/device_choice.h"
#include "manifold/gplvm.h"

namespace rotofold {

inline constexpr double kNoiseFloor = 1e-6;

struct GplvmProblem {
  GplvmData data;
  std::optional<GplvmParameters> start;  // Without one, training starts from PCA.
};

// Trains a model for each problem.
std::vector<Gplvm> TrainGplvms(std::span<const GplvmProblem> problems, DeviceChoice device,
                               Progress& progress);

}  // namespace rotofold
