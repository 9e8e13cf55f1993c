#pragma once

#include <cstddef>

// What the host and the compiled kernels agree on. docs/compute.md says how to add a kernel.

namespace rotofold {

// The extent of an element kernel, whose width x height elements are independent.
struct Grid {
  int width = 1;
  int height = 1;
};

// The extent of a block kernel. Blocks are independent; the workers within one cooperate.
struct Blocks {
  int count = 1;
  // On a GPU: a multiple of 32, up to kMaxWorkers. A CPU has one worker, with wide lanes.
  int workers = 128;
  std::size_t shared_bytes = 0;  // Up to kMaxSharedBytes, wherever a GPU may run it.
};

inline constexpr int kMaxWorkers = 256;
inline constexpr std::size_t kMaxSharedBytes = 60 << 10;

// A rectangle of a Grid, for one call on the host.
struct GridPart {
  int x_begin, x_end, y_begin, y_end;
};

// One worker of one block, on the host.
struct HostWorker {
  int block = 0;
  int worker = 0;
  int workers = 1;
  void* shared = nullptr;
  // With more than one worker: the barrier, and a slot for each worker's part of a sum.
  void (*wait)(void* barrier) = nullptr;
  void* barrier = nullptr;
  double* partial_sums = nullptr;
};

// A kernel as one back end compiled it. It has one of the entry points.
struct CompiledKernel {
  const char* name = nullptr;
  void (*run_part)(const void* arguments, const GridPart& part) = nullptr;
  void (*run_worker)(const void* arguments, const HostWorker& worker) = nullptr;
  const void* cuda_function = nullptr;
};

// Every module of kernels exports one of these, as RotofoldFindKernel. Null for an unknown name.
using FindKernelFunction = const CompiledKernel*(const char* name);
extern "C" [[gnu::visibility("default")]] FindKernelFunction RotofoldFindKernel;

bool RegisterKernel(const CompiledKernel& kernel) noexcept;

}  // namespace rotofold
