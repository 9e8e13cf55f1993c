#include "manifold/shape_manifold.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "base/parallel.h"
#include "manifold/alignment.h"
#include "manifold/training.h"

namespace rotofold {

struct ShapeManifold::State {
  std::vector<Vec2> mean;
  std::vector<Embedding> keys;
  double deviation = 0;
  Gplvm model;

  // Everything but the model and the keys' latent points.
  static std::shared_ptr<State> Align(const KeyControls& keys, const ShapeManifold* previous);
  GplvmData TrainingData() const;
  void Adopt(Gplvm trained);
};

namespace {

// Normalised shapes that differ by less than this differ by rounding error.
constexpr double kSmallestDeviation = 1e-9;

void CheckKeys(const KeyControls& keys) {
  if (keys.empty()) throw Error("a manifold needs at least one key");
  for (size_t i = 0; i < keys.size(); ++i) {
    if (keys[i].size() != keys[0].size()) {
      throw Error("key {} has {} controls, but the first has {}", i + 1, keys[i].size(),
                  keys[0].size());
    }
    if (!std::ranges::all_of(keys[i], [](Vec2 p) { return std::isfinite(SquaredLength(p)); })) {
      throw Error("key {} has a control that is not finite", i + 1);
    }
  }
}

double SquaredDistance(std::span<const Vec2> a, std::span<const Vec2> b) {
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += SquaredLength(a[i] - b[i]);
  return sum;
}

// The posterior's features at a latent point, and their derivatives by it.
struct Feature {
  double value = 0;
  Vec2 gradient;
};

std::vector<Feature> Features(const Gplvm& model, Vec2 latent) {
  const size_t rank = model.posterior.centers.size();
  const double beta = model.parameters.beta;
  std::vector<Feature> kernel(rank), features(rank);
  for (size_t j = 0; j < rank; ++j) {
    const Vec2 offset = model.posterior.centers[j] - latent;
    const double k = model.parameters.alpha * std::exp(-0.5 * beta * SquaredLength(offset));
    kernel[j] = {k, beta * k * offset};
  }
  for (size_t i = 0; i < rank; ++i) {
    Feature sum;
    for (size_t j = 0; j <= i; ++j) {
      const double weight = model.posterior.whitening[i * rank + j];
      sum.value += weight * kernel[j].value;
      sum.gradient += weight * kernel[j].gradient;
    }
    features[i] = sum;
  }
  return features;
}

void AddBasisRow(const Gplvm& model, size_t row, double weight, std::vector<Vec2>& shape) {
  const double* basis = model.posterior.basis.data() + 2 * row * shape.size();
  for (size_t i = 0; i < shape.size(); ++i)
    shape[i] += weight * Vec2{basis[2 * i], basis[2 * i + 1]};
}

}  // namespace

std::shared_ptr<ShapeManifold::State> ShapeManifold::State::Align(const KeyControls& keys,
                                                                  const ShapeManifold* previous) {
  Alignment alignment = AlignKeys(keys, previous ? previous->mean() : keys[0]);
  auto state = std::make_shared<State>();
  state->mean = std::move(alignment.mean);
  double spread = 0;
  for (PosedShape& key : alignment.keys) {
    spread += SquaredDistance(key.shape, state->mean);
    state->keys.push_back({key.pose, std::move(key.shape)});
  }
  const double deviation = std::sqrt(spread / (2.0 * keys.size() * state->mean.size()));
  state->deviation = deviation > kSmallestDeviation ? deviation : 0;
  return state;
}

GplvmData ShapeManifold::State::TrainingData() const {
  GplvmData data = {static_cast<int>(keys.size()), 2 * static_cast<int>(mean.size())};
  data.values.resize(keys.size() * data.columns);
  const double gain = deviation > 0 ? 1 / deviation : 0;
  double* value = data.values.data();
  for (const Embedding& key : keys) {
    for (size_t i = 0; i < mean.size(); ++i) {
      *value++ = gain * (key.shape[i].x - mean[i].x);
      *value++ = gain * (key.shape[i].y - mean[i].y);
    }
  }
  return data;
}

void ShapeManifold::State::Adopt(Gplvm trained) {
  model = std::move(trained);
  for (size_t i = 0; i < keys.size(); ++i) keys[i].latent = model.parameters.latent[i];
}

ShapeManifold ShapeManifold::Train(const KeyControls& keys, const TrainOptions& options) {
  CheckKeys(keys);
  const ShapeManifold* previous = options.previous;
  if (previous && previous->mean().size() != keys[0].size()) previous = nullptr;
  const auto state = State::Align(keys, previous);
  GplvmProblem problem = {state->TrainingData()};
  // Fewer than three keys span no plane, and training would never leave their line.
  if (previous && previous->keys().size() > 2 && previous->deviation() > 0) {
    problem.start = previous->model().parameters;
    problem.start->latent.clear();
    for (const auto& key : keys) problem.start->latent.push_back(previous->Embed(key).latent);
  }
  Progress unwatched;
  Progress& progress = options.progress ? *options.progress : unwatched;
  state->Adopt(std::move(TrainGplvms({&problem, 1}, options.device, progress)[0]));
  return ShapeManifold(state);
}

std::vector<ShapeManifold> ShapeManifold::TrainAll(std::span<const KeyControls> shapes,
                                                   DeviceChoice device, Progress& progress) {
  std::vector<std::shared_ptr<State>> states(shapes.size());
  std::vector<GplvmProblem> problems(shapes.size());
  ParallelFor(shapes.size(), [&](int i) {
    CheckKeys(shapes[i]);
    states[i] = State::Align(shapes[i], nullptr);
    problems[i].data = states[i]->TrainingData();
  });
  std::vector<Gplvm> models = TrainGplvms(problems, device, progress);
  std::vector<ShapeManifold> manifolds;
  for (size_t i = 0; i < shapes.size(); ++i) {
    states[i]->Adopt(std::move(models[i]));
    manifolds.push_back(ShapeManifold(states[i]));
  }
  return manifolds;
}

const std::vector<Vec2>& ShapeManifold::mean() const { return state_->mean; }
const std::vector<Embedding>& ShapeManifold::keys() const { return state_->keys; }
double ShapeManifold::deviation() const { return state_->deviation; }
const Gplvm& ShapeManifold::model() const { return state_->model; }
GplvmData ShapeManifold::TrainingData() const { return state_->TrainingData(); }

std::vector<Vec2> ShapeManifold::Generate(Vec2 latent) const {
  std::vector<Vec2> shape = mean();
  const std::vector<Feature> features = Features(model(), latent);
  for (size_t i = 0; i < features.size(); ++i) {
    AddBasisRow(model(), i, deviation() * features[i].value, shape);
  }
  return shape;
}

double ShapeManifold::Variance(Vec2 latent) const {
  double variance = model().parameters.alpha;
  for (const Feature& feature : Features(model(), latent))
    variance -= feature.value * feature.value;
  return std::max(variance, 0.0);
}

ManifoldSample ShapeManifold::Sample(Vec2 latent) const {
  const std::vector<Vec2> zeros(mean().size());
  ManifoldSample sample = {mean(), zeros, zeros, model().parameters.alpha};
  const std::vector<Feature> features = Features(model(), latent);
  for (size_t i = 0; i < features.size(); ++i) {
    const auto [value, gradient] = features[i];
    AddBasisRow(model(), i, deviation() * value, sample.shape);
    AddBasisRow(model(), i, deviation() * gradient.x, sample.shape_by_x);
    AddBasisRow(model(), i, deviation() * gradient.y, sample.shape_by_y);
    sample.variance -= value * value;
    sample.variance_gradient -= 2 * value * gradient;
  }
  sample.variance = std::max(sample.variance, 0.0);
  return sample;
}

Embedding ShapeManifold::Embed(std::span<const Vec2> controls, std::optional<Vec2> start) const {
  if (controls.size() != mean().size()) {
    throw Error("a shape of {} controls does not fit a manifold of {}", controls.size(),
                mean().size());
  }
  PosedShape posed = AlignTo(controls, mean());
  if (!start) {
    double nearest = INFINITY;
    for (const Embedding& key : keys()) {
      const double distance = SquaredDistance(key.shape, posed.shape);
      if (distance < nearest || !start) start = key.latent;
      nearest = std::min(nearest, distance);
    }
  }

  // Gauss-Newton, with steps no longer than `reach`, which shrinks whenever one fails.
  constexpr int kMaxSteps = 30;
  const double length_scale = 1 / std::sqrt(model().parameters.beta);
  const double settled = 1e-4 * length_scale;
  double reach = 0.5 * length_scale;
  Vec2 latent = *start;
  ManifoldSample here = Sample(latent);
  double miss = SquaredDistance(here.shape, posed.shape);
  for (int attempt = 0; attempt < kMaxSteps; ++attempt) {
    double xx = 0, xy = 0, yy = 0;
    Vec2 pull;
    for (size_t i = 0; i < controls.size(); ++i) {
      const Vec2 by_x = here.shape_by_x[i], by_y = here.shape_by_y[i];
      const Vec2 residual = posed.shape[i] - here.shape[i];
      xx += Dot(by_x, by_x);
      xy += Dot(by_x, by_y);
      yy += Dot(by_y, by_y);
      pull += {Dot(by_x, residual), Dot(by_y, residual)};
    }
    const double damping = Length(pull) / reach;
    xx += damping;
    yy += damping;
    const Vec2 step =
        Vec2{yy * pull.x - xy * pull.y, xx * pull.y - xy * pull.x} / (xx * yy - xy * xy);
    if (!(Length(step) > settled && std::isfinite(Length(step)))) break;
    ManifoldSample there = Sample(latent + step);
    const double next_miss = SquaredDistance(there.shape, posed.shape);
    if (next_miss < miss) {
      latent += step;
      here = std::move(there);
      miss = next_miss;
    } else {
      reach = 0.25 * Length(step);
    }
  }
  return {posed.pose, std::move(posed.shape), latent};
}

Box ShapeManifold::LatentBounds() const {
  const Box tight = BoundingBox(model().parameters.latent);
  const double half = std::max(0.65 * std::max(tight.Extent().x, tight.Extent().y),
                               0.5 / std::sqrt(model().parameters.beta));
  return {tight.Center() - Vec2{half, half}, tight.Center() + Vec2{half, half}};
}

}  // namespace rotofold
