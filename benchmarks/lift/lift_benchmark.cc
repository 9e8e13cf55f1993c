// Measures lifting on one thread. A SEQUENCE is a folder with tracks.csv, truth.csv and perhaps
// intrinsics.csv.
//
//   lift_benchmark accuracy SEQUENCE...    error and CPU time of every method
//   lift_benchmark curves DIR [SEQUENCE...]  plots of error against modes and against missing data
//   lift_benchmark modes                   how many modes coarse-to-fine finds
//   lift_benchmark roto                    a turning figure, solved as roto and then lifted
//   lift_benchmark size                    time and memory against frames and points

#include <sys/resource.h>

#include <ctime>

#include <fmt/core.h>

#include "base/parallel.h"
#include "chart.h"
#include "engine/lift.h"
#include "engine/solve.h"
#include "scenes/generate.h"
#include "scenes/score.h"
#include "scenes/turning_figure.h"

namespace rotofold::lift {
namespace {

using Arguments = std::span<const std::string>;
using Named = std::pair<const char*, Method>;

constexpr Named kDefault = {"procrustean", Method::kProcrustean};
constexpr Named kPpca = {"ppca", Method::kPpca};
constexpr Named kCoarseToFine = {"coarse-to-fine", Method::kCoarseToFine};

struct Measure {
  double error = 0;
  double seconds = 0;
  int modes = 0;
};

Measure Run(const Scene& scene, Options options) {
  options.lens = scene.lens;
  Progress progress;
  const std::clock_t start = std::clock();
  const Reconstruction result = Lift(scene.tracks, options, progress);
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  return {ShapeError(InCameraFrame(result), scene.truth, scene.lens.perspective()), seconds,
          result.modes};
}

void Print(std::string_view label, const Measure& measure) {
  fmt::print("  {:<28} e3D {:.4f}  {:7.3f} s  {:2} modes\n", label, measure.error, measure.seconds,
             measure.modes);
  std::fflush(stdout);
}

void Accuracy(Arguments folders) {
  for (const std::string& folder : folders) {
    const Scene scene = LoadScene(folder);
    fmt::print("{}: flat e3D {:.4f}\n", folder, FlatError(scene.truth));
    for (const auto& [name, method] :
         {kDefault, kPpca, Named{"ppca-dynamics", Method::kPpcaDynamics}, kCoarseToFine,
          Named{"rigid", Method::kRigid}}) {
      Print(name, Run(scene, {.method = method}));
    }
    if (!scene.lens.perspective()) continue;
    Print("reference", Run(scene, {.method = Method::kReference, .reference = scene.truth}));
    Print("reference, rigid",
          Run(scene, {.method = Method::kReference, .modes = 0, .reference = scene.truth}));
  }
}

void Curves(const std::filesystem::path& out, Arguments folders) {
  constexpr int kModes = 3;
  std::vector<std::pair<std::string, Scene>> scenes;
  scenes.emplace_back("generated, 3 true modes",
                      GenerateScene({.modes = kModes, .deformation = 0.1, .noise = 0.5}));
  for (const std::string& folder : folders) {
    scenes.emplace_back(std::filesystem::canonical(folder).filename(), LoadScene(folder));
  }
  std::vector<Chart> by_modes;
  std::vector<Chart> by_missing;
  for (const auto& [title, scene] : scenes) {
    by_modes.push_back({title, "modes", {}});
    by_missing.push_back({title, fmt::format("per cent missing, with {} modes", kModes), {}});
    fmt::print("{}\n", title);
    for (const auto& [name, method] : {kPpca, kCoarseToFine}) {
      Series& modes = by_modes.back().series.emplace_back(Series{name, {}});
      for (const int count : {0, 1, 2, 3, 4, 6, 8}) {
        const Measure measure = Run(scene, {.method = method, .modes = count});
        Print(name, measure);
        modes.points.push_back({1.0 * count, measure.error});
      }
      Series& missing = by_missing.back().series.emplace_back(Series{name, {}});
      for (int percent = 0; percent <= 60; percent += 10) {
        const Scene gappy = {HideAtRandom(scene.tracks, percent / 100.0, 1), scene.lens,
                             scene.truth};
        const Measure measure = Run(gappy, {.method = method, .modes = kModes});
        Print(fmt::format("{}, {}% missing", name, percent), measure);
        missing.points.push_back({1.0 * percent, measure.error});
      }
    }
  }
  WriteCharts(by_modes, out / "lift-modes.png");
  WriteCharts(by_missing, out / "lift-missing.png");
}

void Modes() {
  for (int modes = 1; modes <= 5; ++modes) {
    for (unsigned seed = 11; seed <= 14; ++seed) {
      const Scene scene = GenerateScene(
          {.modes = modes, .noise = 1, .missing = 0.3, .perspective = true, .seed = seed});
      Print(fmt::format("{} true modes, seed {}", modes, seed),
            Run(scene, {.method = Method::kCoarseToFine}));
    }
  }
}

void Sizes() {
  for (const auto& [frames, points] : {std::pair{250, 50}, {1000, 50}, {1000, 1000}}) {
    const Scene scene = GenerateScene(
        {.frames = frames, .points = points, .modes = 3, .noise = 0.5, .missing = 0.3});
    fmt::print("{} frames of {} points, 30% missing\n", frames, points);
    for (const auto& [name, method] : {kPpca, kDefault, kCoarseToFine}) {
      Print(name, Run(scene, {.method = method}));
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("  peak memory {} MB\n", usage.ru_maxrss / 1024);
  }
}

void Roto() {
  for (const auto& [frames, turn, seed] : {std::tuple{48, 0.5, 1U}, {72, 0.3, 2U}, {96, 0.9, 3U}}) {
    const TurningFigure figure(frames, turn, seed);
    const auto [keyed, shot] = figure.Keyed(12);
    Progress progress;
    const Project project = SolveProject(keyed, shot, {}, {}, progress);
    const Shape& shape = project.shapes[0];
    const Tracks tracks = TrackShape(project, shot, shape, shot.frames, progress);
    const Shapes truth = figure.Truth(tracks, shape.topology.num_points);
    fmt::print("{} frames, turning {} radians each way, {} points, {:.0f}% seen: flat e3D {:.4f}\n",
               frames, turn, tracks.num_points(),
               100 * SquaredNorm(tracks.seen) / tracks.seen.values().size(), FlatError(truth));
    for (const auto& [name, method] : {kDefault, kPpca, kCoarseToFine}) {
      Print(name, Run({tracks, {}, truth}, {.method = method}));
    }
  }
}

int Main(Arguments arguments) {
  SetThreadCount(1);
  const std::string task = arguments.empty() ? "" : arguments[0];
  if (task == "accuracy") {
    Accuracy(arguments.subspan(1));
  } else if (task == "curves" && arguments.size() >= 2) {
    Curves(arguments[1], arguments.subspan(2));
  } else if (task == "modes") {
    Modes();
  } else if (task == "roto") {
    Roto();
  } else if (task == "size") {
    Sizes();
  } else {
    fmt::print(stderr,
               "usage: lift_benchmark accuracy SEQUENCE... | curves DIR [SEQUENCE...] | modes | "
               "roto | size\n");
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace rotofold::lift

int main(int argc, char** argv) {
  try {
    return rotofold::lift::Main(std::vector<std::string>(argv + 1, argv + argc));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "lift_benchmark: %s\n", error.what());
    return 1;
  }
}
