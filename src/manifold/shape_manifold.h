#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/geometry.h"
#include "base/progress.h"
#include "compute/device_choice.h"
#include "manifold/gplvm.h"
#include "manifold/similarity.h"

namespace rotofold {

class ShapeManifold;

// A shape's controls on each of its keys, in image space.
using KeyControls = std::vector<std::vector<Vec2>>;

struct TrainOptions {
  // A model of the same shape before an edit. Training starts from it, which is quicker and keeps
  // the map from flipping or turning. The result then depends on it, so this is for previews.
  const ShapeManifold* previous = nullptr;
  DeviceChoice device = DeviceChoice::kCpu;
  Progress* progress = nullptr;
};

// Controls as the manifold sees them: controls[i] = pose(shape[i]), and Generate(latent) is near
// `shape`. The shape is centred, has an RMS radius of 1 (or is all zeros, for controls that
// coincide) and is turned to match the mean. The pose can always be inverted.
struct Embedding {
  Similarity pose;
  std::vector<Vec2> shape;
  Vec2 latent;
};

// The manifold at one latent point, with derivatives by that point's two coordinates.
struct ManifoldSample {
  std::vector<Vec2> shape;
  std::vector<Vec2> shape_by_x;
  std::vector<Vec2> shape_by_y;
  double variance = 0;  // As ShapeManifold::Variance.
  Vec2 variance_gradient;
};

// The shapes that an object takes, learnt from its keys, as a smooth map from a 2D latent point to
// normalised controls. Immutable: copies are cheap, and any number of threads may use one.
class ShapeManifold {
 public:
  // One key, repeated keys and keys with no extent are ordinary input. Throws Error if there is no
  // key, if the keys' sizes differ, or if a control is not finite.
  static ShapeManifold Train(const KeyControls& keys, const TrainOptions& options = {});

  // Trains many shapes as one batch. On one device, each result is what Train gives.
  static std::vector<ShapeManifold> TrainAll(std::span<const KeyControls> shapes,
                                             DeviceChoice device, Progress& progress);

  const std::vector<Vec2>& mean() const;
  const std::vector<Embedding>& keys() const;
  // The RMS of the keys' normalised coordinates about the mean; 0 if they differ in pose alone.
  double deviation() const;
  const Gplvm& model() const;
  // Y as trained on: each key's shape less the mean, over the deviation.
  GplvmData TrainingData() const;

  // Normalised controls. Far from every key they fall back to the mean.
  std::vector<Vec2> Generate(Vec2 latent) const;
  // From about 0 on a key to alpha far from all. Times deviation()^2, it is the variance of each
  // normalised coordinate.
  double Variance(Vec2 latent) const;
  ManifoldSample Sample(Vec2 latent) const;

  // The inverse: splits image-space `controls` as a key is split, and finds the latent point whose
  // shape is nearest, searching from `start` or else from the most similar key.
  Embedding Embed(std::span<const Vec2> controls, std::optional<Vec2> start = {}) const;

  // A square around the keys' latent points, with a margin, for drawing the map.
  Box LatentBounds() const;

 private:
  struct State;
  explicit ShapeManifold(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

}  // namespace rotofold
