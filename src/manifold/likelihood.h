#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compute/matrix.h"
#include "kernels/covariance.h"
#include "kernels/descent.h"
#include "manifold/gplvm.h"

namespace rotofold {

// Y on a device, for every descent on it to share.
struct DeviceData {
  DeviceData(Device& device, const GplvmData& data);
  // Fills in the factors, which the likelihood needs and the posterior does not.
  void Compress();

  Device& device;
  int keys, columns;
  DeviceMatrix values;  // K x D.
  // The likelihood depends on Y only through Y Y', so it uses a factor of that with at most K
  // columns.
  DeviceMatrix factor, factor_transposed;
  double squared_norm = 0;
};

enum class Factorisation { kCheapest, kExact, kLowRank };

// The GP-LVM's likelihood for any number of keys. Latent points are in length scales, every x and
// then every y. Matrices stay on the device: only the points go up, and the gradient comes back.
//
// Where k(X, X) has a low numerical rank R, it is projected onto R of the points, at a cost of
// O(K R^2) in place of O(K^3). Titsias's trace term makes that an upper bound on the exact value,
// so training cannot profit from the error. The term is checked at every evaluation, and the points
// are chosen afresh when it exceeds kLowRankTolerance for each element of Y.
class GplvmLikelihood {
 public:
  static constexpr double kLowRankTolerance = 1e-4;

  explicit GplvmLikelihood(const DeviceData& data, Factorisation method = Factorisation::kCheapest);

  Likelihood operator()(LatentPoints points, double alpha, double noise, double* gradient);
  // With its centres in length scales.
  GplvmPosterior Posterior(LatentPoints points, double alpha, double noise);

  // In floating point, over all evaluations.
  double operations() const { return operations_; }

 private:
  // Uploads the points, decides between exact and low rank, and for low rank finds the features.
  void Prepare(LatentPoints points, double alpha, double noise);
  void ChooseCenters(LatentPoints points, double tolerance);
  void Project(double alpha);
  std::optional<double> FactoriseExactly(double alpha, double noise);
  Likelihood Exact(double alpha, double noise);
  Likelihood LowRank(double alpha, double noise);
  void Covariance(const Buffer<double>& points, const Buffer<double>& centers, double alpha,
                  double diagonal, DeviceMatrix& matrix);

  const DeviceData& data_;
  Device& device_;
  Factorisation method_;
  bool exact_ = false;
  double operations_ = 0;
  int evaluations_since_choice_ = 0;
  std::vector<double> host_centers_;  // Every x, then every y.
  std::vector<double> residuals_;     // The share of each point's variance that the centres miss.
  Buffer<double> points_, centers_;
  DeviceMatrix covariance_;  // k(centres, points). When exact, every point is a centre.
  DeviceMatrix
      whitening_;  // The inverse Cholesky factor of k(centres, centres), or of C when exact.
  DeviceMatrix features_;  // F, R x K, with F' F near k(X, X).
  DeviceMatrix weights_;   // The likelihood's derivative by `covariance_`.
  DeviceMatrix inner_, square_, projected_, solved_;  // Small temporaries.
};

}  // namespace rotofold
