#pragma once

namespace rotofold {

// The kernels of the edge evidence visit only the runs of pixels that lie near an outline.
inline constexpr int kRunLength = 16;

// For each pixel, how like its colour is to those around the same place in a reference picture: a
// kernel density estimate over a fixed pattern of offsets. All planes have one layout, and the
// pattern stays inside them. The grid is kRunLength by the number of runs.
struct LikenessKernel {
  static constexpr const char* kName = "likeness";
  const int* runs;  // The index of each run's first pixel.
  const float* color[3];
  const float* reference[3];
  const float* reference_weight;
  const int* offsets;
  const float* offset_weights;
  int num_offsets;
  float inverse_variance;
  float* likeness;  // The weighted sum of similarities, each from 0 to 1.
  float* support;   // The sum of the weights.
};

}  // namespace rotofold
