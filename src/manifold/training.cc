#include "manifold/training.h"

#include <algorithm>

#include "base/parallel.h"
#include "kernels/descender.h"
#include "kernels/train_small.h"
#include "manifold/likelihood.h"
#include "manifold/starts.h"

namespace rotofold {
namespace {

// Every start gets a short descent, the best few a longer one, and the winner runs to the end.
struct Heat {
  size_t entrants;
  DescentLimits limits;
};
constexpr Heat kHeats[] = {{7, {40, 1e-3}}, {3, {70, 5e-4}}, {1, {1000, 1e-4}}};
// Large problems have more keys to steady them, and need only the first few kinds of start.
constexpr size_t kLargeEntrants = 3;

// Above this, descents take turns, since each can use every core and much memory.
constexpr int kMaxKeysSideBySide = 2048;

struct Descent {
  std::vector<double> parameters;
  double objective = 0;
  double operations = 0;  // In its last heat.
};

// The descents on one problem.
struct Race {
  const GplvmData* data = nullptr;
  std::vector<Descent> descents;        // The best first. None if Y is zero.
  std::vector<double> gram;             // For a small problem.
  std::optional<DeviceData> on_device;  // For a large one.
  double operations = 0;
};

bool IsSmall(const GplvmData& data) { return data.rows <= TrainSmallKernel::kMaxKeys; }

std::vector<double> Pack(const GplvmParameters& model) {
  const size_t keys = model.latent.size();
  std::vector<double> packed(ParameterCount(keys));
  for (size_t i = 0; i < keys; ++i) {
    packed[i] = std::sqrt(model.beta) * model.latent[i].x;
    packed[keys + i] = std::sqrt(model.beta) * model.latent[i].y;
  }
  packed[2 * keys] = std::log(model.alpha);
  packed[2 * keys + 1] = std::log(model.beta);
  // From the floor, sigma could never rise again.
  packed[2 * keys + 2] = std::log(std::max(model.noise, 1e-3));
  return packed;
}

void Enter(const GplvmProblem& problem, Device& device, Race& race) {
  race.data = &problem.data;
  if (std::ranges::all_of(problem.data.values, [](double v) { return v == 0; })) return;
  if (problem.start) {
    race.descents.push_back({Pack(*problem.start)});
  } else {
    for (auto& layout : StartingLayouts(problem.data))
      race.descents.push_back({Pack({std::move(layout)})});
  }
  if (IsSmall(problem.data)) {
    race.gram = GramMatrix(problem.data);
  } else {
    race.descents.resize(std::min(race.descents.size(), kLargeEntrants));
    race.on_device.emplace(device, problem.data).Compress();
  }
}

// One launch, with a block for each descent.
void DescendSmall(std::span<Race* const> races, const DescentLimits& limits, Device& device) {
  std::vector<SmallDescent> jobs;
  std::vector<double> grams, parameters;
  int most_keys = 0;
  for (const Race* race : races) {
    for (const Descent& descent : race->descents) {
      jobs.push_back({race->data->rows, race->data->columns, grams.size(), parameters.size()});
      parameters.insert(parameters.end(), descent.parameters.begin(), descent.parameters.end());
    }
    grams.insert(grams.end(), race->gram.begin(), race->gram.end());
    most_keys = std::max(most_keys, race->data->rows);
  }
  const Buffer<SmallDescent> device_jobs(device, jobs);
  const Buffer<double> device_parameters(device, parameters);
  const DeviceInput<double> device_grams(device, grams);
  device.Launch(
      TrainSmallKernel{device_jobs.data(), device_grams.data(), device_parameters.data(), limits},
      Blocks{static_cast<int>(jobs.size()), 64, TrainSmallKernel::SharedBytes(most_keys)});
  device_jobs.Download(jobs);
  device_parameters.Download(parameters);
  const SmallDescent* job = jobs.data();
  for (Race* race : races) {
    for (Descent& descent : race->descents) {
      std::copy_n(&parameters[job->parameters], descent.parameters.size(),
                  descent.parameters.begin());
      descent.objective = job->result.objective;
      descent.operations = 6 * std::pow(job->keys, 3) * job->result.evaluations;
      ++job;
    }
  }
}

void DescendLarge(const DeviceData& data, const DescentLimits& limits, Descent& descent,
                  const Progress& progress) {
  GplvmLikelihood likelihood(data);
  auto watched = [&](LatentPoints points, double alpha, double noise, double* gradient) {
    progress.ThrowIfCancelled();
    return likelihood(points, alpha, noise, gradient);
  };
  std::vector<double> workspace(DescentWorkspace(data.keys));
  const Block alone({});
  descent.objective = Descender(alone, watched, data.keys, data.columns, workspace.data())
                          .Minimize(descent.parameters.data(), limits)
                          .objective;
  descent.operations = likelihood.operations();
}

void RunHeat(std::span<Race> races, const Heat& heat, Device& device, Progress& progress) {
  std::vector<Race*> small;
  std::vector<std::pair<const DeviceData*, Descent*>> large;
  for (Race& race : races) {
    race.descents.resize(std::min(race.descents.size(), heat.entrants));
    if (!race.gram.empty()) small.push_back(&race);
    for (Descent& descent : race.descents) {
      if (!race.on_device) continue;
      if (race.data->rows <= kMaxKeysSideBySide) {
        large.emplace_back(&*race.on_device, &descent);
      } else {
        DescendLarge(*race.on_device, heat.limits, descent, progress);
      }
    }
  }
  ParallelFor(large.size(), [&](int i) {
    DescendLarge(*large[i].first, heat.limits, *large[i].second, progress);
  });
  // In batches, so that there is a chance to cancel.
  constexpr size_t kBatch = 1024;
  for (size_t first = 0; first < small.size(); first += kBatch) {
    progress.ThrowIfCancelled();
    DescendSmall(std::span(small).subspan(first, std::min(kBatch, small.size() - first)),
                 heat.limits, device);
  }
  for (Race& race : races) {
    for (const Descent& descent : race.descents) race.operations += descent.operations;
    std::ranges::sort(race.descents, {}, &Descent::objective);
  }
}

Gplvm Finish(Race& race) {
  const int keys = race.data->rows;
  if (race.descents.empty()) {
    // One shape, of which the model is sure at the origin.
    return {{std::vector<Vec2>(keys), 1, 1, kNoiseFloor},
            {{Vec2{}}, {1 / std::sqrt(1 + kNoiseFloor)}, std::vector<double>(race.data->columns)}};
  }
  const std::vector<double>& best = race.descents[0].parameters;
  Gplvm model = {.parameters = {.alpha = std::exp(best[2 * keys]),
                                .beta = std::exp(best[2 * keys + 1]),
                                .noise = kNoiseFloor + std::exp(best[2 * keys + 2])},
                 .objective = race.descents[0].objective,
                 .operations = race.operations};
  const bool small = IsSmall(*race.data);
  if (small) race.on_device.emplace(CpuDevice(), *race.data);
  model.posterior =
      GplvmLikelihood(*race.on_device, small ? Factorisation::kExact : Factorisation::kCheapest)
          .Posterior({best.data(), best.data() + keys}, model.parameters.alpha,
                     model.parameters.noise);
  race.on_device.reset();
  const double root_beta = std::sqrt(model.parameters.beta);
  for (Vec2& center : model.posterior.centers) center = center / root_beta;
  for (int i = 0; i < keys; ++i)
    model.parameters.latent.push_back(Vec2{best[i], best[keys + i]} / root_beta);
  return model;
}

}  // namespace

std::vector<Gplvm> TrainGplvms(std::span<const GplvmProblem> problems, Device& device,
                               Progress& progress) {
  progress.AddWork(std::size(kHeats));
  std::vector<Race> races(problems.size());
  ParallelFor(races.size(), [&](int i) { Enter(problems[i], device, races[i]); });
  for (const Heat& heat : kHeats) {
    RunHeat(races, heat, device, progress);
    progress.Advance();
  }
  std::vector<Gplvm> models(races.size());
  ParallelFor(races.size(), [&](int i) { models[i] = Finish(races[i]); });
  return models;
}

std::vector<Gplvm> TrainGplvms(std::span<const GplvmProblem> problems, DeviceChoice device,
                               Progress& progress) {
  // A GPU gains nothing on a middling problem, whose launches are too short.
  constexpr int kKeysWorthAGpu = 2048;
  double cpu_seconds = 0;
  for (const GplvmProblem& problem : problems) {
    const double keys = problem.data.rows;
    if (IsSmall(problem.data)) cpu_seconds += 3e-6 * keys * keys;
    if (keys >= kKeysWorthAGpu) cpu_seconds += 5e-4 * keys;
  }
  std::vector<Gplvm> models;
  RunOnDevice(device, cpu_seconds,
              [&](Device& chosen) { models = TrainGplvms(problems, chosen, progress); });
  return models;
}

}  // namespace rotofold
