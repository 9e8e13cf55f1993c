#pragma once

#include <vector>

#include "base/geometry.h"

// The Gaussian process latent variable model. With k(a, b) = alpha exp(-beta |a - b|^2 / 2) and
// C = k(X, X) + sigma^2 I, training on the K x D matrix Y minimises
//
//   (D/2) log|C| + tr(Y' C^-1 Y)/2 + |X|^2/2 + (log alpha)^2/2 + (log beta)^2/2
//
// over the K latent points X, alpha, beta and sigma.

namespace rotofold {

// Y, row by row, with zero column means and an RMS of 1; or all zeros.
struct GplvmData {
  int rows = 0;
  int columns = 0;
  std::vector<double> values;
};

struct GplvmParameters {
  std::vector<Vec2> latent;
  double alpha = 1;
  double beta = 1;
  double noise = 0.1;  // sigma^2.
};

// The trained process, in a form whose size is the rank R of k(X, X) and not K. With the features
// f = whitening * k(centers, x), the mean at x is f' * basis and the variance is alpha - |f|^2.
// Neither f nor the basis is large, so their product can be taken in float.
struct GplvmPosterior {
  std::vector<Vec2> centers;
  std::vector<double> whitening;  // R x R and lower triangular, row by row.
  std::vector<double> basis;      // R x D, row by row.
};

struct Gplvm {
  GplvmParameters parameters;
  GplvmPosterior posterior;
  double objective = 0;   // For each element of Y.
  double operations = 0;  // Roughly how many training took, in floating point.
};

}  // namespace rotofold
