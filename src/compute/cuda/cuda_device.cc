#include <algorithm>
#include <bit>
#include <cstdint>

#include <cuda_runtime_api.h>

#include "base/module.h"
#include "compute/cuda/module.h"

namespace rotofold {
namespace {

constexpr int kOldestArchitecture = 75;
constexpr unsigned kThreadsPerTile = 128;
constexpr unsigned kMaxGridHeight = 65535;
// More shared memory than this must be asked for, kernel by kernel.
constexpr std::size_t kDefaultSharedBytes = 47 << 10;

void Check(cudaError_t status, std::string_view action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw DeviceError("CUDA failed to {}: {}", action, cudaGetErrorString(status));
}

unsigned DivideUp(unsigned a, unsigned b) { return (a + b - 1) / b; }

// Everything goes through the default stream, so work from all threads has one order.
class GpuDevice : public Device {
 public:
  GpuDevice() {
    int count = 0;
    Check(cudaGetDeviceCount(&count), "find a GPU");
    cudaDeviceProp properties;
    Check(cudaGetDeviceProperties(&properties, 0), "find a GPU");
    name_ = properties.name;
    if (10 * properties.major + properties.minor < kOldestArchitecture) {
      throw Error("the {} has compute capability {}.{}, and 7.5 is needed", name_, properties.major,
                  properties.minor);
    }
    // Freed memory is kept for the next job, up to a share that leaves room for other programs.
    pooled_ = properties.memoryPoolsSupported != 0;
    if (pooled_) {
      cudaMemPool_t pool = nullptr;
      std::uint64_t kept = properties.totalGlobalMem / 8;
      Check(cudaDeviceGetDefaultMemPool(&pool, 0), "start");
      Check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept), "start");
    }
  }

  std::string name() const override { return name_; }
  bool is_host() const override { return false; }
  void Wait() override { Check(cudaStreamSynchronize(nullptr), "finish its work"); }

  Algebra& algebra() override {
    try {
      static Algebra* const algebra = LoadModuleFunction<OpenCudaAlgebraFunction>(
          "cuda_algebra", "RotofoldOpenCudaAlgebra")(*this);
      return *algebra;
    } catch (const Error& error) {
      throw DeviceError("{}", error.what());
    }
  }

  void* Allocate(std::size_t bytes) override {
    void* memory = nullptr;
    if (bytes == 0) return memory;
    const cudaError_t status =
        pooled_ ? cudaMallocAsync(&memory, bytes, nullptr) : cudaMalloc(&memory, bytes);
    if (status != cudaSuccess) Check(status, fmt::format("allocate {} MB", bytes >> 20));
    return memory;
  }
  // If this fails then the GPU is lost, and the next call says so.
  void Free(void* memory) noexcept override {
    pooled_ ? cudaFreeAsync(memory, nullptr) : cudaFree(memory);
  }
  void CopyToDevice(void* to, const void* from, std::size_t bytes) override {
    Check(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice), "copy to the GPU");
  }
  void CopyToHost(void* to, const void* from, std::size_t bytes) override {
    Check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost), "copy from the GPU");
  }

  void LaunchGrid(const char* kernel, const void* arguments, const Grid& grid) override {
    // Tiles are compact where the grid allows it, since neighbouring pixels take the same branches.
    const unsigned tile_height = std::min(std::bit_floor<unsigned>(grid.height), 4u);
    const dim3 tile(kThreadsPerTile / tile_height, tile_height);
    const unsigned down = DivideUp(grid.height, tile.y), deep = DivideUp(down, kMaxGridHeight);
    const dim3 tiles(DivideUp(grid.width, tile.x), DivideUp(down, deep), deep);
    void* parameters[] = {const_cast<void*>(arguments), const_cast<Grid*>(&grid)};
    CheckLaunch(cudaLaunchKernel(Find(kernel), tiles, tile, parameters, 0, nullptr), kernel);
  }

  void LaunchBlocks(const char* kernel, const void* arguments, const Blocks& blocks) override {
    const void* function = Find(kernel);
    if (blocks.shared_bytes > kDefaultSharedBytes) {
      CheckLaunch(cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       kMaxSharedBytes),
                  kernel);
    }
    void* parameters[] = {const_cast<void*>(arguments)};
    CheckLaunch(cudaLaunchKernel(function, blocks.count, blocks.workers, parameters,
                                 blocks.shared_bytes, nullptr),
                kernel);
  }

 private:
  const void* Find(const char* name) const {
    const CompiledKernel* kernel = RotofoldFindKernel(name);
    if (!kernel) throw Error("{} has no kernel named {}", name_, name);
    return kernel->cuda_function;
  }

  static void CheckLaunch(cudaError_t status, const char* kernel) {
    if (status != cudaSuccess) Check(status, fmt::format("launch {}", kernel));
  }

  std::string name_;
  bool pooled_ = false;
};

}  // namespace

Device* RotofoldOpenCuda() { return new GpuDevice; }

}  // namespace rotofold
