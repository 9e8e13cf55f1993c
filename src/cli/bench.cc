#include "engine/bench.h"

#include <algorithm>

#include "base/error.h"
#include "base/file.h"
#include "cli/command.h"
#include "cli/output_paths.h"
#include "plate/image_file.h"
#include "project/file.h"

namespace rotofold {
namespace {

void CheckRange(const char* option, const std::vector<int>& values, int low, int high) {
  if (!std::ranges::all_of(values, [&](int value) { return low <= value && value <= high; })) {
    throw UsageError(fmt::format("{} takes numbers from {} to {}", option, low, high));
  }
}

class BenchCommand : public Command {
 public:
  std::vector<Argument> Arguments() override {
    return {
        {"PROJECT", "Time this project (default: generated data)", &project_},
        {"--work",
         "What to time (default: all)",
         &options_.work,
         false,
         {"train", "generate", "solve", "render"}},
        {"--keys", "Keys in each shape, such as 8,32,128, for train and generate", &options_.keys},
        {"--points", "Points in each shape, for train and generate", &options_.points},
        {"--shapes", "Numbers of shapes", &options_.shapes},
        {"--frames", "Numbers of frames", &options_.frames},
        {"--thread-counts", "Numbers of threads (default: that of --threads)", &options_.threads},
        {"--rough", "Generate shapes that change sharply from key to key", &options_.rough},
        {"--out", "Also write the rows (.json)", &out_},
        {"--plot", "Also draw them (.png)", &plot_}};
  }

  void Run(const CommandContext& context) override {
    CheckRange("--keys", options_.keys, 1, 100'000);
    CheckRange("--points", options_.points, 3, 10'000);
    CheckRange("--shapes", options_.shapes, 1, 10'000);
    CheckRange("--frames", options_.frames, 1, 100'000);
    CheckRange("--thread-counts", options_.threads, 1, 4096);
    if (!project_.empty()) {
      if (options_.keys.size() + options_.points.size() + options_.shapes.size() > 0 ||
          options_.rough) {
        throw UsageError("a project has its own keys, points and shapes");
      }
      options_.project = LoadProject(project_);
    }
    CheckReportPaths(project_, options_.project.value_or(Project{}), out_, plot_);
    options_.device = ParseDeviceChoice(context.device);

    std::optional<BenchRow> previous;
    const std::vector<BenchRow> rows =
        RunBench(options_, context.progress, [&](const BenchRow& row) {
          fmt::print("{}", BenchLines(row, previous ? &*previous : nullptr));
          std::fflush(stdout);
          previous = row;
        });
    if (!out_.empty()) WriteFile(out_, BenchAsJson(rows));
    if (!plot_.empty()) WriteImage(plot_, PlotBench(rows));
  }

 private:
  std::filesystem::path project_;
  std::filesystem::path out_;
  std::filesystem::path plot_;
  BenchOptions options_;
};

const Registration<BenchCommand> kBench("bench", "Time training, generation, solving and rendering",
                                        "--work train --keys 8,32,128");

}  // namespace
}  // namespace rotofold
