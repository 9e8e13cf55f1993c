#pragma once

namespace rotofold {

// One worker's view of its block. Every worker must reach each Sync and Sum.
class Block {
 public:
  explicit Block(const HostWorker& host) : host_(host) {}

  KERNEL_FN int index() const { return host_.block; }
  KERNEL_FN int worker() const { return kLanes > 1 ? 0 : host_.worker; }
  KERNEL_FN int workers() const { return kLanes > 1 ? 1 : host_.workers; }
  // Memory common to the block's workers, with no first value, aligned for any lanes.
  template <typename T>
  KERNEL_FN T* shared() const {
    return static_cast<T*>(host_.shared);
  }

  // Waits for the other workers, and makes their writes visible.
  KERNEL_FN void Sync() const {
    if (workers() > 1) host_.wait(host_.barrier);
  }

  // The sum over all workers, the same in each. It includes a Sync.
  KERNEL_FN double Sum(double part) const {
    if (workers() == 1) return part;
    host_.partial_sums[worker()] = part;
    Sync();
    double sum = 0;
    for (int i = 0; i < workers(); ++i) sum += host_.partial_sums[i];
    Sync();
    return sum;
  }

 private:
  HostWorker host_;
};

// The arguments are copied so that the compiler knows that no store changes them.
template <typename Arguments>
CompiledKernel CompileElementKernel() noexcept {
  return {.name = Arguments::kName, .run_part = [](const void* erased, const GridPart& part) {
            const Arguments arguments = *static_cast<const Arguments*>(erased);
            for (int y = part.y_begin; y < part.y_end; ++y) {
              for (int x = part.x_begin; x < part.x_end; x += kLanes) {
                Run(arguments, Elements{x, y, Min(kLanes, part.x_end - x)});
              }
            }
          }};
}

// Flattened, because lanes that a lambda captures would otherwise live in memory.
template <typename Arguments>
[[gnu::flatten]] void RunWorker(const void* erased, const HostWorker& worker) {
  const Arguments arguments = *static_cast<const Arguments*>(erased);
  Run(arguments, Block(worker));
}

template <typename Arguments>
CompiledKernel CompileBlockKernel() noexcept {
  return {.name = Arguments::kName, .run_worker = RunWorker<Arguments>};
}

}  // namespace rotofold
