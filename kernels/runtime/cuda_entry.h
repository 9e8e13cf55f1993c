#pragma once

namespace rotofold {

// As in host_entry.h: a worker is a thread.
class Block {
 public:
  KERNEL_FN int index() const { return blockIdx.x; }
  KERNEL_FN int worker() const { return threadIdx.x; }
  KERNEL_FN int workers() const { return blockDim.x; }
  template <typename T>
  KERNEL_FN T* shared() const {
    extern __shared__ __align__(16) unsigned char memory[];
    return reinterpret_cast<T*>(memory);
  }

  KERNEL_FN void Sync() const { __syncthreads(); }

  KERNEL_FN double Sum(double part) const {
    constexpr int kWarp = 32;
    __shared__ double warp_sums[kMaxWorkers / kWarp];
    for (int gap = kWarp / 2; gap > 0; gap /= 2) part += __shfl_xor_sync(~0u, part, gap);
    if (workers() > kWarp) {
      if (worker() % kWarp == 0) warp_sums[worker() / kWarp] = part;
      Sync();
      part = 0;
      for (int i = 0; i < workers() / kWarp; ++i) part += warp_sums[i];
    }
    Sync();
    return part;
  }
};

template <typename Arguments>
__global__ void RunElements(const __grid_constant__ Arguments arguments, Grid grid) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  // A launch is at most 65,535 blocks high, so more rows spill into z.
  const int y = (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  if (x < grid.width && y < grid.height) Run(arguments, Elements{x, y, 1});
}

template <typename Arguments>
__global__ void __launch_bounds__(kMaxWorkers)
    RunBlocks(const __grid_constant__ Arguments arguments) {
  Run(arguments, Block());
}

template <typename Arguments>
CompiledKernel CompileElementKernel() noexcept {
  return {.name = Arguments::kName,
          .cuda_function = reinterpret_cast<const void*>(&RunElements<Arguments>)};
}

template <typename Arguments>
CompiledKernel CompileBlockKernel() noexcept {
  return {.name = Arguments::kName,
          .cuda_function = reinterpret_cast<const void*>(&RunBlocks<Arguments>)};
}

}  // namespace rotofold
