#pragma once

// Kernels that exercise the runtime itself. They are also the smallest examples of each kind.

namespace rotofold {

// An element kernel that stores kResults planes, each of which tries some lane operations.
struct LaneTestKernel {
  static constexpr const char* kName = "lane_test";
  static constexpr int kResults = 6;
  const float* input;
  float* results;
  int width, height;
};

// A block kernel that reverses each row and divides it by its sum.
struct BlockTestKernel {
  static constexpr const char* kName = "block_test";
  double* rows;
  int width;
};

}  // namespace rotofold
