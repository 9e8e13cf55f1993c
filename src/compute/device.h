#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "compute/device_choice.h"
#include "kernels/runtime/launch.h"

namespace rotofold {

class Algebra;

// A GPU failed, or ran out of memory, in the middle of a job. The job can be redone on the CPU.
class DeviceError : public Error {
 public:
  using Error::Error;
};

// Somewhere to keep buffers and run kernels. Any number of threads may use one at once. Work runs
// in the order in which it is issued, and may still be running when a call returns; CopyToHost and
// Wait return once it is done, and throw DeviceError if any of it failed.
class Device {
 public:
  virtual ~Device() = default;

  // For people: "CPU (AVX-512)" or "NVIDIA H100 80GB HBM3".
  virtual std::string name() const = 0;
  // Whether kernels can be handed ordinary pointers.
  virtual bool is_host() const = 0;

  // Runs the kernel that takes these arguments. Their pointers are to this device's memory.
  template <typename Arguments>
  void Launch(const Arguments& arguments, const Grid& grid) {
    if (grid.width > 0 && grid.height > 0) LaunchGrid(Arguments::kName, &arguments, grid);
  }
  template <typename Arguments>
  void Launch(const Arguments& arguments, const Blocks& blocks) {
    if (blocks.count > 0) LaunchBlocks(Arguments::kName, &arguments, blocks);
  }
  virtual void Wait() = 0;

  virtual Algebra& algebra() = 0;

  // For compute/buffer.h.
  virtual void* Allocate(std::size_t bytes) = 0;
  virtual void Free(void* memory) noexcept = 0;
  virtual void CopyToDevice(void* to, const void* from, std::size_t bytes) = 0;
  virtual void CopyToHost(void* to, const void* from, std::size_t bytes) = 0;

  virtual void LaunchGrid(const char* kernel, const void* arguments, const Grid& grid) = 0;
  virtual void LaunchBlocks(const char* kernel, const void* arguments, const Blocks& blocks) = 0;
};

// With the widest vectors that this processor has.
Device& CpuDevice();
// The first GPU. Throws Error, with the reason, if it cannot be used.
Device& CudaDevice();

// For kAuto, the GPU if there is one and the job would take one CPU core long enough to pay for
// starting it. `cpu_seconds` is a rough estimate, made from the job's size alone.
Device& ChooseDevice(DeviceChoice choice, double cpu_seconds);

// Calls `job` with the chosen device. If the GPU fails, warns and calls it again with the CPU, so a
// job must be safe to start afresh.
void RunOnDevice(DeviceChoice choice, double cpu_seconds, const std::function<void(Device&)>& job);
// The same, for a device that is already chosen.
void RunOnDevice(Device& device, const std::function<void(Device&)>& job);

// How many jobs have had to be redone on the CPU.
int GpuFailures();

// Every way in which kernels can run, for tests and benchmarks. "threads" imitates a GPU on the
// host: its memory is separate and starts out as NaNs, and a block's workers are real threads.
inline constexpr std::array kBackEnds = {"avx512", "avx2", "scalar", "threads", "cuda"};
// Throws Error, with the reason, if this machine cannot run it.
Device& BackEnd(std::string_view name);

}  // namespace rotofold
