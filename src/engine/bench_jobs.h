#pragma once

#include "engine/bench.h"

namespace rotofold {

// What one run of a job had to do.
struct BenchCost {
  double operations = 0;  // In double; one in float counts as half.
  double bytes = 0;
  std::optional<double> objective;
};

// A job whose input is ready.
struct BenchJob {
  std::string work;
  BenchSize size;
  std::function<BenchCost()> run;
};

// Prepares each job that the options ask for, one at a time, and hands it to `time`.
void ForEachBenchJob(const BenchOptions& options, DeviceChoice device, Progress& progress,
                     const std::function<void(const BenchJob&)>& time);

}  // namespace rotofold
