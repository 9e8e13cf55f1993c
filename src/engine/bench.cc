#include "engine/bench.h"

#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <fstream>
#include <thread>

#include "base/parallel.h"
#include "compute/matrix.h"
#include "engine/bench_jobs.h"

namespace rotofold {
namespace {

struct Timing {
  double seconds, cpu_seconds;
};

// The medians of as many runs as fit in a short while. The first only warms up, unless it is long.
Timing Time(const std::function<void()>& run, const Progress& progress) {
  constexpr double kRepeatFor = 0.25, kLongEnoughAlone = 2;
  std::vector<double> wall, cpu;
  double total = 0;
  for (bool first = true; total < kRepeatFor; first = false) {
    progress.ThrowIfCancelled();
    const std::clock_t cpu_start = std::clock();
    const auto start = std::chrono::steady_clock::now();
    run();
    const double seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (first && seconds < kLongEnoughAlone) continue;
    cpu.push_back(1.0 * (std::clock() - cpu_start) / CLOCKS_PER_SEC);
    wall.push_back(seconds);
    total += seconds;
  }
  std::ranges::sort(wall);
  std::ranges::sort(cpu);
  return {wall[wall.size() / 2], cpu[cpu.size() / 2]};
}

DeviceLimits MeasureLimits(Device& device, const Progress& progress) {
  const int size = device.is_host() ? 1152 : 4096, large = device.is_host() ? 4096 : 8192;
  std::vector<double> values(size * size);
  for (int i = 0; double& value : values) value = std::sin(++i);
  const DeviceMatrix factor(device, size, size, values);
  DeviceMatrix result(device);
  const int cores = std::min<int>(ThreadCount(), std::thread::hardware_concurrency());
  const auto seconds = [&](const auto& issue) {
    const auto [wall, cpu] = Time([&] { issue(), device.Wait(); }, progress);
    // Time spent waiting for a core that another program holds is no limit of the machine.
    return device.is_host() ? cpu / cores : wall;
  };
  return {
      2.0 * size * size * size / seconds([&] { result.SetProduct(factor.view(), factor.view()); }),
      sizeof(double) * large * large / seconds([&] { result.SetIdentity(large, 1); })};
}

void ResetPeakMemory() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";
}

double PeakMemory() {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return 1024 * kibibytes;
}

std::vector<DeviceChoice> Devices(DeviceChoice choice) {
  if (choice != DeviceChoice::kAuto) return {choice};
  if (ChooseDevice(choice, INFINITY).is_host()) return {DeviceChoice::kCpu};
  return {DeviceChoice::kCpu, DeviceChoice::kCuda};
}

}  // namespace

std::vector<BenchRow> RunBench(const BenchOptions& options, Progress& progress,
                               const std::function<void(const BenchRow&)>& report) {
  const int usual_threads = ThreadCount();
  std::vector<BenchRow> rows;
  for (const DeviceChoice choice : Devices(options.device)) {
    Device& device = ChooseDevice(choice, 0);
    for (const int threads :
         options.threads.empty() ? std::vector{usual_threads} : options.threads) {
      SetThreadCount(threads);
      const DeviceLimits limits = MeasureLimits(device, progress);
      ForEachBenchJob(options, choice, progress, [&](const BenchJob& job) {
        ResetPeakMemory();
        BenchCost cost;
        const int failures = GpuFailures();
        const auto [seconds, cpu_seconds] = Time([&] { cost = job.run(); }, progress);
        if (GpuFailures() > failures)
          throw Error("the GPU failed, so {} was not timed on it", job.work);
        const double floor =
            std::max(cost.operations / limits.operations, cost.bytes / limits.bytes);
        rows.push_back({job.work, device.is_host() ? "cpu" : "cuda", device.name(), threads, limits,
                        job.size, seconds, cpu_seconds, PeakMemory(), floor / seconds,
                        cost.objective});
        report(rows.back());
      });
    }
  }
  SetThreadCount(usual_threads);
  return rows;
}

}  // namespace rotofold
