#pragma once

#include <vector>

#include "base/progress.h"
#include "lift/reconstruction.h"

namespace rotofold::lift {

// Shapes that are a mean plus a blend of modes, and the poses that show them.
struct LowRankModel {
  std::vector<Pose> poses;
  Matrix weights;  // Frames by terms. The first term is the mean, whose weight is 1.
  Matrix basis;    // Row k is term k's x for every point, then its y, then its z.

  int modes() const { return basis.rows() - 1; }
  int num_points() const { return basis.cols() / 3; }
  ConstView MeanShape() const { return basis.Reshaped(3, num_points()); }
  // Three rows for each frame.
  Matrix Positions() const {
    Matrix positions(3 * weights.rows(), num_points());
    Multiply(weights, basis, positions);
    return positions;
  }
};

// Ties two neighbours on a shape. The weights of a point's links sum to about 1.
struct Link {
  int a = 0;
  int b = 0;
  Mat3 weight{};  // The form that measures the difference between their displacements.
};

// Penalties on the deformation, which is a shape less the mean. Each multiplies a sum of squared
// distances over every frame and point, beside the squared reprojection errors in pixels.
struct Smoothness {
  double temporal = 0;  // Of its change from one frame to the next.
  double spatial = 0;   // Of its difference between linked points.
  double size = 0;      // Of itself.
  std::vector<Link> links;
};

struct AdjustOptions {
  bool move_poses = true;
  bool move_weights = true;
  int max_steps = 20;
  // Stop once a step gains less than this share of the cost.
  double tolerance = 2e-3;
};

// Bundle adjustment by Levenberg-Marquardt. Steps come from preconditioned conjugate gradients, so
// time and memory are linear in frames times points. Returns the cost.
double Adjust(const Tracks& tracks, const Lens& lens, const Smoothness& smoothness,
              const AdjustOptions& options, LowRankModel& model, Progress& progress);

}  // namespace rotofold::lift
