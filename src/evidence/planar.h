#pragma once

#include "evidence/patch_flow.h"
#include "solver/motion_model.h"

namespace rotofold {

// The planar tracker: one map for a whole layer, from the dense tracker's patches.
class PlanarFit {
 public:
  PlanarFit() = default;
  explicit PlanarFit(const PatchFlow& flow);

  // The map of this kind that most patches agree with.
  Homography Fit(MotionModel model) const;

 private:
  struct Feature {
    Vec2 from;
    Vec2 to;
    Information information;
  };

  double MedianMotion(double Vec2::* axis) const;

  std::vector<Feature> features_;
  Vec2 unmatched_;  // With no features, the flow is the motion that was expected, all over.
};

}  // namespace rotofold
