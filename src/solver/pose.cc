#include "solver/pose.h"

#include <numbers>

namespace rotofold {

Similarity SimilarityOf(const Pose& pose) {
  const auto& v = pose.values;
  return {std::exp(v[Pose::kLogScale]) * Vec2{std::cos(v[Pose::kAngle]), std::sin(v[Pose::kAngle])},
          {v[Pose::kX], v[Pose::kY]}};
}

Pose Pose::From(const Similarity& similarity, double near_angle) {
  const double turn = std::remainder(similarity.Angle() - near_angle, 2 * std::numbers::pi);
  return {{similarity.translation.x, similarity.translation.y, near_angle + turn,
           std::log(similarity.Scale())}};
}

Homography Pose::ToHomography() const {
  return SimilarityOf(*this).ToHomography() *
         Homography{{1 + values[kStretch], values[kShear], 0, values[kShear], 1 - values[kStretch],
                     0, values[kTiltX], values[kTiltY], 1}};
}

int FreeParameters(MotionModel model) {
  switch (model) {
    case MotionModel::kTranslation:
      return Pose::kAngle;
    case MotionModel::kAffine:
      return Pose::kTiltX;
    case MotionModel::kPerspective:
      return Pose::kCount;
    default:
      return Pose::kStretch;
  }
}

PoseMap::PoseMap(const Pose& pose)
    : pose_(pose), similarity_(SimilarityOf(pose)), homography_(pose.ToHomography()) {}

PoseMap::Derivatives PoseMap::Differentiate(Vec2 p) const {
  const auto& v = pose_.values;
  const double inverse_depth = 1 / (1 + v[Pose::kTiltX] * p.x + v[Pose::kTiltY] * p.y);
  const auto project = [&](Vec2 u) { return inverse_depth * similarity_.Linear(u); };
  const Vec2 column_x = project({1 + v[Pose::kStretch], v[Pose::kShear]});
  const Vec2 column_y = project({v[Pose::kShear], 1 - v[Pose::kStretch]});
  const Vec2 arm = p.x * column_x + p.y * column_y;
  const Vec2 by_depth = -inverse_depth * arm;
  return {similarity_.translation + arm,
          {Vec2{1, 0}, Vec2{0, 1}, Vec2{-arm.y, arm.x}, arm, project({p.x, -p.y}),
           project({p.y, p.x}), p.x * by_depth, p.y * by_depth},
          column_x + v[Pose::kTiltX] * by_depth,
          column_y + v[Pose::kTiltY] * by_depth};
}

}  // namespace rotofold
