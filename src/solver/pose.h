#pragma once

#include <array>

#include "manifold/similarity.h"
#include "solver/motion_model.h"

namespace rotofold {

// A homography in parameters that interpolate well. A point p is stretched and sheared, divided by
// 1 + tilt . p, then scaled, turned and translated. Each motion model frees a prefix of them.
struct Pose {
  enum Parameter { kX, kY, kAngle, kLogScale, kStretch, kShear, kTiltX, kTiltY, kCount };
  std::array<double, kCount> values = {};

  // `near_angle` picks among whole turns.
  static Pose From(const Similarity& similarity, double near_angle = 0);
  Homography ToHomography() const;
};

// The pose without its distortions.
Similarity SimilarityOf(const Pose& pose);

// How many of a pose's parameters the model may change.
int FreeParameters(MotionModel model);

// A pose prepared for mapping many points.
class PoseMap {
 public:
  explicit PoseMap(const Pose& pose);

  struct Derivatives {
    Vec2 position;
    std::array<Vec2, Pose::kCount> by_pose;
    Vec2 by_x;
    Vec2 by_y;

    // The image of a small step from the point.
    Vec2 Carry(Vec2 step) const { return step.x * by_x + step.y * by_y; }
  };

  Vec2 operator()(Vec2 point) const { return homography_(point); }
  Derivatives Differentiate(Vec2 point) const;

 private:
  Pose pose_;
  Similarity similarity_;
  Homography homography_;
};

}  // namespace rotofold
