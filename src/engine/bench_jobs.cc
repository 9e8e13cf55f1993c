#include "engine/bench_jobs.h"

#include <algorithm>

#include "base/parallel.h"
#include "engine/render.h"
#include "engine/solve.h"
#include "engine/spans.h"
#include "manifold/sample_keys.h"
#include "manifold/spline_batch.h"
#include "project/evaluate.h"
#include "synthetic/synthetic_shot.h"

namespace rotofold {
namespace {

using Timer = std::function<void(const BenchJob&)>;

// Generated data beyond this many controls would need tens of gigabytes.
constexpr double kMaxControls = 3e8;
constexpr int kKeyInterval = 10;

std::vector<int> Or(const std::vector<int>& chosen, const std::vector<int>& usual) {
  return chosen.empty() ? usual : chosen;
}

BenchSize SizeOf(const Project& project, int frames) {
  BenchSize size = {.shapes = static_cast<int>(project.shapes.size()), .frames = frames};
  for (const Shape& shape : project.shapes) {
    size.keys = std::max<int>(size.keys, shape.keys.size());
    size.points = std::max(size.points, shape.topology.num_points);
  }
  return size;
}

void CheckSize(const BenchSize& size) {
  if (3.0 * size.points * size.shapes * std::max(size.keys, size.frames) > kMaxControls) {
    throw Error("{} shapes of {} points, with {} keys and {} frames, are too many to time",
                size.shapes, size.points, size.keys, size.frames);
  }
}

void ForEachKeySet(const BenchOptions& options, const std::vector<int>& usual_keys,
                   const std::function<void(const std::vector<KeyControls>&, BenchSize)>& use) {
  if (options.project) {
    std::vector<KeyControls> shapes;
    for (const Shape& shape : options.project->shapes)
      shapes.push_back(WorldKeys(*options.project, shape));
    return use(shapes, SizeOf(*options.project, 0));
  }
  for (const int count : Or(options.shapes, {1})) {
    for (const int points : Or(options.points, {32})) {
      for (const int keys : Or(options.keys, usual_keys)) {
        CheckSize({keys, points, count});
        std::vector<KeyControls> shapes(count);
        ParallelFor(count,
                    [&](int i) { shapes[i] = SampleKeys({keys, points, i + 1U, options.rough}); });
        use(shapes, {keys, points, count});
      }
    }
  }
}

BenchCost Train(std::span<const KeyControls> shapes, DeviceChoice device, Progress& progress) {
  BenchCost cost = {.objective = 0};
  for (const ShapeManifold& manifold : ShapeManifold::TrainAll(shapes, device, progress)) {
    cost.operations += manifold.model().operations;
    *cost.objective += manifold.model().objective / shapes.size();
  }
  return cost;
}

// Each shape travels from its first key to its last.
void TimeGeneration(std::span<const ShapeManifold> manifolds, BenchSize size, Device& device,
                    const Timer& time) {
  CheckSize(size);
  std::vector<std::vector<Placement>> frames(manifolds.size());
  std::vector<ShapePath> paths;
  BenchCost cost;
  for (size_t i = 0; i < manifolds.size(); ++i) {
    const std::vector<Embedding>& keys = manifolds[i].keys();
    for (int frame = 0; frame < size.frames; ++frame) {
      const double place = (keys.size() - 1.0) * frame / size.frames;
      const Embedding &before = keys[place], &after = keys[std::ceil(place)];
      frames[i].push_back(
          {before.pose, Lerp(before.latent, after.latent, place - std::floor(place))});
    }
    paths.push_back({&manifolds[i], frames[i]});
    const double rank = manifolds[i].model().posterior.centers.size(),
                 columns = 2 * manifolds[i].mean().size();
    cost.operations += size.frames * rank * (rank + columns);
    cost.bytes += size.frames * columns * sizeof(float);
  }
  const SplineBatch batch(device, paths);
  const Buffer<float> output(device, batch.output_size());
  time({"generate", size, [&] {
          batch.Generate(output.data());
          device.Wait();
          return cost;
        }});
  time({"generate+copy", size, [&] {
          GenerateSplines(paths, device);
          return cost;
        }});
}

double FloatBytes(const Shot& shot, int channels) {
  return 1.0 * shot.size.width * shot.size.height * shot.frames.size() * channels * sizeof(float);
}

void TimeSolve(const Project& project, const Shot& shot, DeviceChoice device, Progress& progress,
               const Timer& time) {
  time({"solve", SizeOf(project, shot.frames.size()), [&] {
          SolveProject(project, shot, {},
                       {.device = device == DeviceChoice::kCuda ? "cuda" : "cpu"}, progress);
          return BenchCost{.bytes = shot.plate ? FloatBytes(shot, 3) : 0};
        }});
}

void TimeRender(const Project& project, const Shot& shot, DeviceChoice device, Progress& progress,
                const Timer& time) {
  Image matte;
  time({"render", SizeOf(project, shot.frames.size()), [&] {
          for (int frame = shot.frames.first; frame <= shot.frames.last; ++frame) {
            progress.ThrowIfCancelled();
            RenderMatte(project, shot, frame, {.device = device}, matte);
          }
          return BenchCost{.bytes = FloatBytes(shot, 1)};
        }});
}

// The figure's outline `count` times over, with a key on every kKeyInterval frames.
Project Figures(const SyntheticShot& shot, int count) {
  Project project = KeepEveryNthKey(shot.truth, kKeyInterval);
  project.shapes[0].id = kNoId;
  project.shapes.resize(count, Shape(project.shapes[0]));
  AssignIds(project);
  return project;
}

// Painted beforehand, since painting takes longer than solving.
std::shared_ptr<const Plate> InMemory(const Plate& painter, Progress& progress) {
  constexpr int kMaxFrames = 1000;
  if (painter.info().frames.size() > kMaxFrames) {
    throw Error("a generated shot is held in memory, so at most {} of its frames can be solved",
                kMaxFrames);
  }
  std::vector<Image> frames(painter.info().frames.size());
  ParallelFor(frames.size(), [&](int frame) {
    progress.ThrowIfCancelled();
    frames[frame] = painter.Read(frame);
  });
  return MakePlate(painter.info(),
                   [frames = std::move(frames)](int frame) { return frames[frame]; });
}

}  // namespace

void ForEachBenchJob(const BenchOptions& options, DeviceChoice device, Progress& progress,
                     const Timer& time) {
  const auto wanted = [&](const char* work) {
    return options.work.empty() || std::ranges::count(options.work, work) > 0;
  };
  if (wanted("train")) {
    ForEachKeySet(options, {8, 32, 128, 512}, [&](const auto& shapes, BenchSize size) {
      time({"train", size, [&] { return Train(shapes, device, progress); }});
    });
  }
  if (wanted("generate")) {
    ForEachKeySet(options, {32}, [&](const auto& shapes, BenchSize size) {
      const std::vector<ShapeManifold> manifolds =
          ShapeManifold::TrainAll(shapes, device, progress);
      for (const int frames : Or(options.frames, {1000})) {
        size.frames = frames;
        TimeGeneration(manifolds, size, ChooseDevice(device, 0), time);
      }
    });
  }
  if (options.project) {
    if (wanted("solve"))
      TimeSolve(*options.project, OpenShot(*options.project), device, progress, time);
    if (wanted("render"))
      TimeRender(*options.project, OpenShot(*options.project), device, progress, time);
    return;
  }
  for (const int frames : Or(options.frames, {2 * kKeyInterval + 1})) {
    for (const int count : Or(options.shapes, {1})) {
      if (wanted("solve")) {
        const SyntheticShot made = MakeSyntheticShot({.frames = frames});
        const Project project = Figures(made, count);
        TimeSolve(project, MakeShot(project, InMemory(*made.plate, progress)), device, progress,
                  time);
      }
      if (wanted("render")) {
        const Project project =
            Figures(MakeSyntheticShot({.size = {1920, 1080}, .frames = frames}), count);
        TimeRender(project, MakeShot(project, nullptr), device, progress, time);
      }
    }
  }
}

}  // namespace rotofold
