#pragma once

#include <vector>

#include "manifold/gplvm.h"

namespace rotofold {

// The GP-LVM straight from its definition, in double, sharing no code with the product.
class ReferenceGplvm {
 public:
  ReferenceGplvm(const GplvmData& data, GplvmParameters parameters);

  double likelihood() const { return likelihood_; }
  double Objective() const;
  std::vector<double> Mean(Vec2 latent) const;
  double Variance(Vec2 latent) const;

 private:
  double Kernel(Vec2 a, Vec2 b) const;
  // L^-1 k(X, latent).
  std::vector<double> Whitened(Vec2 latent) const;
  void Solve(double* column) const;

  GplvmParameters parameters_;
  int n_;
  std::vector<double> factor_;                // L, with L L' = C.
  std::vector<std::vector<double>> columns_;  // Of L^-1 Y.
  double likelihood_ = 0;
};

}  // namespace rotofold
