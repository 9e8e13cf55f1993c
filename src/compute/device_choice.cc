#include "compute/device_choice.h"

#include "base/error.h"

namespace rotofold {

DeviceChoice ParseDeviceChoice(std::string_view name) {
  if (name == "auto") return DeviceChoice::kAuto;
  if (name == "cpu") return DeviceChoice::kCpu;
  if (name == "cuda") return DeviceChoice::kCuda;
  throw Error("unknown device \"{}\": use auto, cpu or cuda", name);
}

}  // namespace rotofold
