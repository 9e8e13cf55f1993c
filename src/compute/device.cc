#include "compute/device.h"

#include <dlfcn.h>

#include <atomic>
#include <cstdio>

#include "base/module.h"
#include "compute/cuda/module.h"
#include "compute/host_device.h"

namespace rotofold {
namespace {

// Starting CUDA takes a few times this, once; a job of this size is seldom the only one.
constexpr double kSecondsWorthAGpu = 0.1;

#if ROTOFOLD_HAS_AVX
bool HasAvx2() { return __builtin_cpu_supports("x86-64-v3"); }
bool HasAvx512() { return __builtin_cpu_supports("x86-64-v4"); }
#else
bool HasAvx2() { return false; }
bool HasAvx512() { return false; }
#endif

std::atomic<int> gpu_failures = 0;

struct CudaStatus {
  Device* device = nullptr;
  std::string reason;  // Why there is none.
};

CudaStatus OpenCuda() {
  if (!dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL)) {
    return {.reason = "no NVIDIA driver is installed (libcuda.so.1 was not found)"};
  }
  if (!ROTOFOLD_HAS_CUDA) return {.reason = "this program was built without the CUDA toolkit"};
  try {
    return {LoadModuleFunction<OpenCudaFunction>("cuda", "RotofoldOpenCuda")()};
  } catch (const Error& error) {
    return {.reason = error.what()};
  }
}

const CudaStatus& Cuda() {
  static const CudaStatus status = OpenCuda();
  return status;
}

}  // namespace

Device& BackEnd(std::string_view name) {
  // Never destroyed, so that buffers in static objects can still be freed at exit.
  if (name == "avx512" && HasAvx512()) {
    static Device* const device = MakeHostDevice("kernels_avx512", "CPU (AVX-512)").release();
    return *device;
  }
  if (name == "avx2" && HasAvx2()) {
    static Device* const device = MakeHostDevice("kernels_avx2", "CPU (AVX2)").release();
    return *device;
  }
  if (name == "scalar") {
    static Device* const device = MakeHostDevice("kernels_scalar", "CPU").release();
    return *device;
  }
  if (name == "threads") {
    static Device* const device = MakeImitationGpu().release();
    return *device;
  }
  if (name == "cuda") return CudaDevice();
  throw Error("this processor or build lacks the {} back end", name);
}

Device& CpuDevice() { return BackEnd(HasAvx512() ? "avx512" : HasAvx2() ? "avx2" : "scalar"); }

Device& CudaDevice() {
  if (!Cuda().device) throw Error("cannot use CUDA: {}", Cuda().reason);
  return *Cuda().device;
}

Device& ChooseDevice(DeviceChoice choice, double cpu_seconds) {
  const bool gpu =
      choice == DeviceChoice::kCuda ||
      (choice == DeviceChoice::kAuto && cpu_seconds > kSecondsWorthAGpu && Cuda().device);
  return gpu ? CudaDevice() : CpuDevice();
}

void RunOnDevice(DeviceChoice choice, double cpu_seconds, const std::function<void(Device&)>& job) {
  RunOnDevice(ChooseDevice(choice, cpu_seconds), job);
}

void RunOnDevice(Device& device, const std::function<void(Device&)>& job) {
  try {
    job(device);
  } catch (const DeviceError& error) {
    if (gpu_failures++ == 0)
      fmt::print(stderr, "warning: {}; continuing on the CPU\n", error.what());
    job(CpuDevice());
  }
}

int GpuFailures() { return gpu_failures; }

}  // namespace rotofold
