#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/progress.h"
#include "compute/device.h"
#include "manifold/gplvm.h"

namespace rotofold {

struct GplvmProblem {
  GplvmData data;
  std::optional<GplvmParameters> start;  // Without one, several starts are raced.
};

// Trains a model for each problem. All the small ones go through the same few launches.
std::vector<Gplvm> TrainGplvms(std::span<const GplvmProblem> problems, Device& device,
                               Progress& progress);
std::vector<Gplvm> TrainGplvms(std::span<const GplvmProblem> problems, DeviceChoice device,
                               Progress& progress);

}  // namespace rotofold
