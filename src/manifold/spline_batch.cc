#include "manifold/spline_batch.h"

#include <algorithm>

namespace rotofold {
namespace {

std::vector<const ShapeManifold*> Manifolds(std::span<const ShapePath> paths) {
  std::vector<const ShapeManifold*> manifolds;
  for (const ShapePath& path : paths) manifolds.push_back(path.manifold);
  return manifolds;
}

}  // namespace

DevicePosteriors::DevicePosteriors(Device& device,
                                   std::span<const ShapeManifold* const> manifolds) {
  std::vector<PosteriorEntry> entries;
  std::vector<double> doubles;
  std::vector<float> floats;
  for (const ShapeManifold* manifold : manifolds) {
    const auto& [centers, whitening, basis] = manifold->model().posterior;
    const GplvmParameters& parameters = manifold->model().parameters;
    const std::vector<Vec2>& mean = manifold->mean();
    const size_t rank = centers.size(), controls = mean.size();
    const double root_beta = std::sqrt(parameters.beta), deviation = manifold->deviation();
    entries.push_back({static_cast<int>(rank), static_cast<int>(controls), parameters.alpha,
                       root_beta, doubles.size(), floats.size()});
    largest_rank_ = std::max<int>(largest_rank_, rank);

    for (const Vec2 center : centers)
      doubles.insert(doubles.end(), {root_beta * center.x, root_beta * center.y});
    for (size_t i = 0; i < rank; ++i) {
      const double* row = &whitening[i * rank];
      doubles.insert(doubles.end(), row, row + i + 1);
    }
    floats.resize(floats.size() + 2 * (rank + 1) * controls);
    float* row = floats.data() + entries.back().mean;
    for (size_t c = 0; c < controls; ++c) {
      row[c] = mean[c].x;
      row[controls + c] = mean[c].y;
    }
    for (const double* from = basis.data(); from != basis.data() + basis.size();
         from += 2 * controls) {
      row += 2 * controls;
      for (size_t c = 0; c < controls; ++c) {
        row[c] = deviation * from[2 * c];
        row[controls + c] = deviation * from[2 * c + 1];
      }
    }
  }
  entries_ = Buffer<PosteriorEntry>(device, entries);
  doubles_ = Buffer<double>(device, doubles);
  floats_ = Buffer<float>(device, floats);

  const int fitting = kMaxSharedBytes / RunSharedBytes(largest_rank_, kRunStep);
  if (fitting == 0 && !device.is_host()) {
    throw DeviceError("a manifold of rank {} is too large to generate on a GPU", largest_rank_);
  }
  run_length_ = kRunStep * std::clamp(fitting, 1, device.is_host() ? 4 : 8);
}

SplineBatch::SplineBatch(Device& device, std::span<const ShapePath> paths)
    : device_(device), posteriors_(device, Manifolds(paths)) {
  std::vector<SplineRun> runs;
  std::vector<SplinePlacement> placements;
  const size_t length = posteriors_.run_length();
  for (int i = 0; const auto& [manifold, frames] : paths) {
    for (size_t first = 0; first < frames.size(); first += length) {
      const int count = std::min(length, frames.size() - first);
      runs.push_back({i, count, placements.size() + first, output_size_});
      output_size_ += 2 * manifold->mean().size() * count;
    }
    for (const auto& [pose, latent] : frames) {
      placements.push_back({latent, static_cast<float>(pose.axis.x),
                            static_cast<float>(pose.axis.y), static_cast<float>(pose.translation.x),
                            static_cast<float>(pose.translation.y)});
    }
    ++i;
  }
  runs_ = Buffer<SplineRun>(device, runs);
  placements_ = Buffer<SplinePlacement>(device, placements);
}

void SplineBatch::Generate(float* output) const {
  device_.Launch(GenerateSplinesKernel{posteriors_.pool(), runs_.data(), placements_.data(),
                                       posteriors_.run_length(), output},
                 posteriors_.Launch(runs_.size()));
}

}  // namespace rotofold
