#pragma once

#include "kernels/matrix_view.h"

// The GP-LVM's kernel matrix and its derivative. Latent points are in length scales: beta is 1.

namespace rotofold {

inline constexpr double kNoiseFloor = 1e-6;

struct LatentPoints {
  const double* x;
  const double* y;
};

// Over Grid{points, centers}: matrix(j, i) = alpha exp(-|center j - point i|^2 / 2), with
// `diagonal` added where i = j.
struct CovarianceKernel {
  static constexpr const char* kName = "covariance";
  LatentPoints points, centers;
  double alpha, diagonal;
  MatrixView matrix;
};

// Over Grid{points, bands}: the derivative of sum(weights * covariance) by each point, with the
// centres held still. Each band of centres writes its share for all x and then for all y.
struct CovarianceGradientKernel {
  static constexpr const char* kName = "covariance_gradient";
  LatentPoints points, centers;
  MatrixView covariance, weights;
  int band_height;
  double* sums;
};

}  // namespace rotofold
