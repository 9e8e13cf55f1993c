#include "compute/host_device.h"

#include <algorithm>
#include <barrier>
#include <cstring>
#include <new>
#include <thread>
#include <vector>

#include "base/module.h"
#include "base/parallel.h"
#include "compute/buffer.h"
#include "compute/host_algebra.h"

namespace rotofold {
namespace {

constexpr std::size_t kCacheLine = 64;
// Enough to outweigh handing a task to another thread. A multiple of every lane count.
constexpr int kElementsPerTask = 4096;

int DivideUp(int a, int b) { return (a + b - 1) / b; }

class HostDevice : public Device {
 public:
  HostDevice(const std::string& module, std::string name)
      : find_(LoadModuleFunction<FindKernelFunction>(module, "RotofoldFindKernel")),
        name_(std::move(name)) {}

  std::string name() const override { return name_; }
  bool is_host() const override { return true; }
  void Wait() override {}
  Algebra& algebra() override { return algebra_; }

  void* Allocate(std::size_t bytes) override {
    return operator new(bytes, std::align_val_t{kCacheLine});
  }
  void Free(void* memory) noexcept override {
    operator delete(memory, std::align_val_t{kCacheLine});
  }
  void CopyToDevice(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }
  void CopyToHost(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }

  void LaunchGrid(const char* kernel, const void* arguments, const Grid& grid) override {
    const auto run = Find(kernel).run_part;
    const int rows = std::max(kElementsPerTask / grid.width, 1);
    const int across = DivideUp(grid.width, kElementsPerTask);
    ParallelFor(across * DivideUp(grid.height, rows), [&](int task) {
      const int x = task % across * kElementsPerTask, y = task / across * rows;
      run(arguments,
          {x, std::min(x + kElementsPerTask, grid.width), y, std::min(y + rows, grid.height)});
    });
  }

  void LaunchBlocks(const char* kernel, const void* arguments, const Blocks& blocks) override {
    const auto run = Find(kernel).run_worker;
    ParallelFor(blocks.count, [&](int block) {
      struct alignas(kCacheLine) Line {
        std::byte bytes[kCacheLine];
      };
      thread_local std::vector<Line> shared;
      shared.resize(std::max(shared.size(), blocks.shared_bytes / sizeof(Line) + 1));
      run(arguments, {.block = block, .shared = shared.data()});
    });
  }

 protected:
  const CompiledKernel& Find(const char* name) const {
    const CompiledKernel* kernel = find_(name);
    if (!kernel) throw Error("{} has no kernel named {}", name_, name);
    return *kernel;
  }

 private:
  FindKernelFunction* find_;
  std::string name_;
  HostAlgebra algebra_{*this};
};

class ImitationGpu : public HostDevice {
 public:
  ImitationGpu() : HostDevice("kernels_scalar", "CPU (a thread for each worker)") {}

  bool is_host() const override { return false; }
  Algebra& algebra() override { return BackEnd("scalar").algebra(); }

  void* Allocate(std::size_t bytes) override {
    return std::memset(HostDevice::Allocate(bytes), 0xff, bytes);
  }

  void LaunchBlocks(const char* kernel, const void* arguments, const Blocks& blocks) override {
    if (blocks.shared_bytes > kMaxSharedBytes || blocks.workers > kMaxWorkers ||
        blocks.workers % 32 != 0) {
      throw Error("kernel {}: no GPU could run {} workers with {} shared bytes", kernel,
                  blocks.workers, blocks.shared_bytes);
    }
    // Few, so that barriers are quick, and odd, so that work never divides evenly.
    constexpr int kWorkers = 3;
    const auto run = Find(kernel).run_worker;
    std::vector<Buffer<std::byte>> shared(blocks.count);
    for (auto& memory : shared) memory = Buffer<std::byte>(*this, blocks.shared_bytes);
    std::array<double, kWorkers> partial_sums;
    std::barrier barrier(kWorkers);
    const auto wait = [](void* erased) { static_cast<std::barrier<>*>(erased)->arrive_and_wait(); };
    std::array<std::jthread, kWorkers> threads;
    for (int worker = 0; worker < kWorkers; ++worker) {
      threads[worker] = std::jthread([&, worker] {
        for (int block = 0; block < blocks.count; ++block) {
          run(arguments,
              {block, worker, kWorkers, shared[block].data(), wait, &barrier, partial_sums.data()});
        }
      });
    }
  }
};

}  // namespace

std::unique_ptr<Device> MakeHostDevice(const std::string& module, std::string name) {
  return std::make_unique<HostDevice>(module, std::move(name));
}

std::unique_ptr<Device> MakeImitationGpu() { return std::make_unique<ImitationGpu>(); }

}  // namespace rotofold
