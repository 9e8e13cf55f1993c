#pragma once

#include "kernels/covariance.h"

namespace rotofold {

// One block: a Cholesky factorisation of the points' kernel matrix, for alpha = 1, that always
// takes next the point which is least well explained. It stops once the mean unexplained variance
// is within `tolerance`, or the factor is full.
struct PivotsKernel {
  static constexpr const char* kName = "pivots";
  LatentPoints points;
  double tolerance;
  MatrixView factor;  // Workspace: a row for each pivot and a column for each point.
  double* residuals;  // Workspace: one for each point.
  int* pivots;
  int* rank;
};

}  // namespace rotofold
