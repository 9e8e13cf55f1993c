#pragma once

#include <span>

#include "compute/buffer.h"
#include "kernels/generate.h"
#include "manifold/generation.h"

namespace rotofold {

// Manifolds in a device's memory, in the form that its kernels read.
class DevicePosteriors {
 public:
  DevicePosteriors(Device& device, std::span<const ShapeManifold* const> manifolds);

  PosteriorPool pool() const { return {entries_.data(), doubles_.data(), floats_.data()}; }
  // How many latent points a block takes, and the launch of `runs` such blocks.
  int run_length() const { return run_length_; }
  Blocks Launch(int runs) const { return {runs, 128, RunSharedBytes(largest_rank_, run_length_)}; }

 private:
  Buffer<PosteriorEntry> entries_;
  Buffer<double> doubles_;
  Buffer<float> floats_;
  int largest_rank_ = 0;
  int run_length_ = 0;
};

// Paths that are on a device, ready to be generated there.
class SplineBatch {
 public:
  SplineBatch(Device& device, std::span<const ShapePath> paths);

  // In floats, laid out as GenerateSplines says.
  size_t output_size() const { return output_size_; }
  // Launches the one kernel. `output` is in the device's memory.
  void Generate(float* output) const;

 private:
  Device& device_;
  DevicePosteriors posteriors_;
  Buffer<SplineRun> runs_;
  Buffer<SplinePlacement> placements_;
  size_t output_size_ = 0;
};

}  // namespace rotofold
