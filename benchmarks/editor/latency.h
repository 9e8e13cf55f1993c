#pragma once

#include <functional>
#include <string>

#include "editor/workspace.h"

namespace rotofold {

// 50 solved shapes of 32 points, with 20 keys over 300 frames. The first shape has its keys at the
// two ends, so that an edit in the middle reaches every frame that is not a key.
Project BenchmarkProject(const std::string& device);

// In seconds. CPU time counts every thread.
struct Elapsed {
  double wall = 0;
  double cpu = 0;
};
Elapsed ElapsedIn(const std::function<void()>& work);

// For main to return. What `run` throws is printed.
int StatusOf(const std::function<void()>& run);

// Opens the benchmark project on the device in argv[1], and returns main's status.
int RunLatencyBenchmark(int argc, char** argv, const std::function<void(Workspace&)>& run);

// Prints a row of percentiles for `step`. `prepare` comes before each step, and is not timed.
void Measure(const std::string& name, int count, const std::function<void(int)>& step,
             const std::function<void(int)>& prepare = {});

}  // namespace rotofold
