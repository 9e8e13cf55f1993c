#pragma once

#include <vector>

#include "lift/camera.h"
#include "lift/chain.h"

namespace rotofold::lift {

// The EM iteration of LiftProcrustean. A "point" here is a pattern over the tracked points.
class DepthModel {
 public:
  // `shapes` has one row for each frame: its x, y and first guess of z, centred, in the camera's
  // frame. `poses` are a guess too.
  DepthModel(Matrix shapes, std::vector<Pose> poses);

  // One step. `floor` is a variance added in every direction, for a mean shape of unit norm.
  void Iterate(double floor, bool markov);

  ConstView Shape(int t) const { return shapes_.Rows(t, 1).Reshaped(3, size_); }
  // From the mean shape, of unit norm, to each frame.
  const std::vector<Pose>& poses() const { return poses_; }
  // The variances of the learned deformations, in falling order.
  std::vector<double> Variances() const;

 private:
  void Align();
  Matrix WithoutSimilarity(const Matrix& moment, double floor) const;
  Matrix RobustDeviations() const;
  void InferDepths(const MarkovPrior& prior);

  int frames_;
  int size_;
  Matrix shapes_;
  std::vector<Pose> poses_;
  Matrix deviations_;  // Each aligned shape less the mean.
  Matrix similarity_;  // Orthonormal rows: the ways in which the mean can turn or grow.
  Matrix covariance_;  // What the depths' uncertainty adds to the deviations' moment.
  Matrix cross_;       // Likewise between neighbours.
  Matrix state_;       // The learned covariance.
  Matrix precision_;   // Its inverse, while frames are independent.
  Chain chain_;
};

}  // namespace rotofold::lift
