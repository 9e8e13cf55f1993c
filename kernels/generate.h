#pragma once

#include <cstddef>

#include "base/geometry.h"

// Block kernels that evaluate trained manifolds. A block takes a run of latent points, finds their
// features in double, where the sums cancel, and does the wide product in float, where they do not.

namespace rotofold {

// A GplvmPosterior, as offsets into the arrays of a PosteriorPool.
struct PosteriorEntry {
  int rank, controls;
  double alpha, root_beta;
  // In doubles: rank centres x, y, in length scales; then the whitening's lower triangle, by rows.
  std::size_t centers;
  // In floats: the mean and then each row of the basis, as all its x and then all its y.
  std::size_t mean;
};

struct PosteriorPool {
  const PosteriorEntry* entries;
  const double* doubles;
  const float* floats;
};

// Runs are padded to a multiple of this.
inline constexpr int kRunStep = 8;
constexpr std::size_t RunSharedBytes(int rank, int length) {
  return (rank + 2) * (sizeof(double) + sizeof(float)) * length;
}

struct SplinePlacement {
  Vec2 latent;
  float axis_x, axis_y, x, y;  // The pose.
};

struct SplineRun {
  int posterior, count;
  std::size_t first_placement, first_output;
};

// Block i writes x, y for each control of each spline of runs[i].
struct GenerateSplinesKernel {
  static constexpr const char* kName = "generate_splines";
  PosteriorPool pool;
  const SplineRun* runs;
  const SplinePlacement* placements;
  int run_length;
  float* output;
};

// The first posterior's variance at origin + (x, y) * step, row by row, a run for each block.
struct VarianceMapKernel {
  static constexpr const char* kName = "variance_map";
  PosteriorPool pool;
  Vec2 origin, step;
  Size size;
  int run_length;
  float* output;
};

}  // namespace rotofold
