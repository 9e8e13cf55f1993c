#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/progress.h"
#include "compute/device_choice.h"
#include "plate/image.h"
#include "project/document.h"

// Timings of the main jobs. docs/benchmarks.md says what each one covers.

namespace rotofold {

// Every combination of the lists is timed. An empty list leaves each kind of work its own default.
struct BenchOptions {
  std::vector<std::string> work;  // Of "train", "generate", "solve" and "render".
  std::vector<int> keys, points, shapes, frames, threads;
  bool rough = false;
  DeviceChoice device = DeviceChoice::kAuto;  // Here, kAuto means each that is present.
  std::optional<Project> project;             // In place of generated data.
};

struct BenchSize {
  int keys = 0;    // Of the largest shape.
  int points = 0;  // Likewise.
  int shapes = 0;
  int frames = 0;
};

// What a device was measured to do at best.
struct DeviceLimits {
  double operations = 0;  // Each second, in a large product of doubles.
  double bytes = 0;       // Each second, written to a large array.
};

struct BenchRow {
  std::string work;
  std::string device;  // "cpu" or "cuda".
  std::string device_name;
  int threads = 0;
  DeviceLimits limits;
  BenchSize size;
  double seconds = 0;      // The median of the repeats.
  double cpu_seconds = 0;  // Likewise, over all threads.
  double peak_bytes = 0;   // Of the process, in host memory.
  // The time that the job's arithmetic or its memory traffic would take at the limit, over
  // `seconds`.
  double share_of_limit = 0;
  std::optional<double> objective;  // Of training: the shapes' mean, for each element.
};

// Calls `report` with each row as soon as it is measured. Changes the thread count while it runs.
std::vector<BenchRow> RunBench(const BenchOptions& options, Progress& progress,
                               const std::function<void(const BenchRow&)>& report);

// The table's lines for `row`: with a heading if it differs in device from `previous`, or that is
// null.
std::string BenchLines(const BenchRow& row, const BenchRow* previous);
std::string BenchAsJson(std::span<const BenchRow> rows);
Image PlotBench(std::span<const BenchRow> rows);

}  // namespace rotofold
