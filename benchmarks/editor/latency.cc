#include "latency.h"

#include <ctime>

#include "compute/device.h"
#include "engine/solve.h"
#include "support/files.h"
#include "support/sample_project.h"

namespace rotofold {
namespace {

double Seconds(clockid_t clock) {
  timespec time = {};
  clock_gettime(clock, &time);
  return double(time.tv_sec) + 1e-9 * double(time.tv_nsec);
}

double Percentile(std::vector<double> values, size_t percent) {
  std::ranges::sort(values);
  return values[(values.size() * percent + 99) / 100 - 1];
}

}  // namespace

Project BenchmarkProject(const std::string& device) {
  Project project = SampleProject(50, 32, 20, {0, 299});
  for (int key = 0; key < 20; ++key) project.shapes[0].keys[key].frame = key < 10 ? key : 280 + key;
  Progress progress;
  return SolveProject(project, OpenShot(project), {}, {.device = device}, progress);
}

Elapsed ElapsedIn(const std::function<void()>& work) {
  const double cpu = Seconds(CLOCK_PROCESS_CPUTIME_ID);
  const double wall = Seconds(CLOCK_MONOTONIC);
  work();
  return {Seconds(CLOCK_MONOTONIC) - wall, Seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu};
}

int StatusOf(const std::function<void()>& run) {
  try {
    run();
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}

int RunLatencyBenchmark(int argc, char** argv, const std::function<void(Workspace&)>& run) {
  return StatusOf([&] {
    const std::string device = argc > 1 ? argv[1] : "cpu";
    fmt::print("Milliseconds on {}\n\n", ChooseDevice(ParseDeviceChoice(device), 0).name());
    const ScratchFolder folder;
    Workspace workspace({folder / "config", {}}, device);
    const Project project = BenchmarkProject(device);
    workspace.Adopt(project, OpenShot(project));
    fmt::print("| step | count | median | 99% | 99%, CPU time |\n|---|---|---|---|---|\n");
    run(workspace);
    if (!workspace.notices.empty()) throw Error("{}", workspace.notices[0].text);
  });
}

void Measure(const std::string& name, int count, const std::function<void(int)>& step,
             const std::function<void(int)>& prepare) {
  std::vector<double> wall(count), cpu(count);
  for (int i = 0; i < count; ++i) {
    if (prepare) prepare(i);
    const Elapsed elapsed = ElapsedIn([&] { step(i); });
    wall[i] = 1e3 * elapsed.wall;
    cpu[i] = 1e3 * elapsed.cpu;
  }
  fmt::print("| {} | {} | {:.3f} | {:.3f} | {:.3f} |\n", name, count, Percentile(wall, 50),
             Percentile(wall, 99), Percentile(cpu, 99));
}

}  // namespace rotofold
