#pragma once

#include <memory>
#include <string>

#include "compute/device.h"

namespace rotofold {

// Runs the kernels of lib/rotofold/<module>.so on the process's threads.
std::unique_ptr<Device> MakeHostDevice(const std::string& module, std::string name);

// The back end "threads".
std::unique_ptr<Device> MakeImitationGpu();

}  // namespace rotofold
