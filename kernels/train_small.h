#pragma once

#include "kernels/descent.h"

namespace rotofold {

// One descent, for a model whose matrices fit in a block's shared memory.
struct SmallDescent {
  int keys, columns;
  std::size_t gram;        // Where Y Y' starts, row by row.
  std::size_t parameters;  // Where the start is, and the result goes.
  DescentResult result;
};

// A block kernel: each block runs one whole descent.
struct TrainSmallKernel {
  static constexpr const char* kName = "train_small";
  static constexpr int kMaxKeys = 40;
  static constexpr std::size_t SharedBytes(int keys) {
    return sizeof(double) * (DescentWorkspace(keys) + 3 * keys * ((keys + 7) / 8 * 8));
  }

  SmallDescent* descents;
  const double* grams;
  double* parameters;
  DescentLimits limits;
  double* gradients = nullptr;  // If wanted; laid out like the parameters.
};

}  // namespace rotofold
