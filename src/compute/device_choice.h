#pragma once

#include <string_view>

namespace rotofold {

// Where the user wants work to run. kAuto leaves it to the size of each job.
enum class DeviceChoice { kAuto, kCpu, kCuda };

// From "auto", "cpu" or "cuda".
DeviceChoice ParseDeviceChoice(std::string_view name);

}  // namespace rotofold
