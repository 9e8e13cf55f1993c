#include "evidence/planar.h"

#include "base/quantile.h"
#include "solver/pose.h"
#include "solver/skyline.h"

namespace rotofold {

PlanarFit::PlanarFit(const PatchFlow& flow) : unmatched_(flow.At({})) {
  constexpr size_t kEnough = 300;
  const double scale = 1 << flow.level();
  std::vector<Feature> all;
  const PixelRect grid = flow.grid();
  for (int j = grid.y; j < grid.bottom(); ++j) {
    for (int i = grid.x; i < grid.right(); ++i) {
      const PatchFlow::Cell& cell = flow(i, j);
      if (cell.mass == 0) continue;
      const Vec2 center = scale * PatchFlow::kSpacing * Vec2{1.0 * i, 1.0 * j};
      // No one patch, however sharp, may speak for the whole layer.
      const double strength = cell.information.xx + cell.information.yy;
      all.push_back(
          {center, center + scale * cell.offset,
           cell.mass / (1 + strength) * (cell.information + Information::Isotropic(0.01))});
    }
  }
  for (size_t i = 0; i < all.size(); i += all.size() / kEnough + 1) features_.push_back(all[i]);
}

double PlanarFit::MedianMotion(double Vec2::* axis) const {
  std::vector<double> motions;
  motions.reserve(features_.size());
  for (const Feature& feature : features_) motions.push_back((feature.to - feature.from).*axis);
  return Quantile(std::move(motions), 0.5);
}

Homography PlanarFit::Fit(MotionModel model) const {
  if (features_.empty()) return Homography::Translation(unmatched_);
  Box box;
  for (const Feature& feature : features_) box.Extend(feature.from);
  const Similarity from_unit = {{Length(box.Extent()) / 2 + kPatchSize, 0}, box.Center()};
  const Similarity to_unit = from_unit.Inverse();
  Pose pose = Pose::From(from_unit);
  pose.values[Pose::kX] += MedianMotion(&Vec2::x);
  pose.values[Pose::kY] += MedianMotion(&Vec2::y);

  const int unknowns = FreeParameters(model);
  // Reweighted Gauss-Newton, ever less tolerant of patches that move on their own.
  for (const double tolerance : {4.0, 2.0, 1.0, 0.5, 0.5}) {
    const PoseMap map(pose);
    SkylineMatrix hessian = SkylineMatrix::Dense(unknowns);
    std::vector<double> step(unknowns);
    for (const Feature& feature : features_) {
      const PoseMap::Derivatives mapped = map.Differentiate(to_unit(feature.from));
      const Vec2 residual = feature.to - mapped.position;
      const double weight = 1 / (1 + SquaredLength(residual) / (tolerance * tolerance));
      for (int i = 0; i < unknowns; ++i) {
        const Vec2 weighted = weight * (feature.information * mapped.by_pose[i]);
        step[i] += Dot(weighted, residual);
        for (int j = 0; j <= i; ++j) hessian(i, j) += Dot(weighted, mapped.by_pose[j]);
      }
    }
    // Holds what the patches leave open, such as the width of a thin limb.
    const double stiffness = 0.01 * SquaredLength(from_unit.axis);
    for (int i = 0; i < unknowns; ++i) hessian(i, i) += i < Pose::kAngle ? 1e-6 : stiffness;
    if (!hessian.Factorize()) break;
    hessian.Solve(step);
    for (int i = 0; i < unknowns; ++i) pose.values[i] += step[i];
  }
  return pose.ToHomography() * to_unit.ToHomography();
}

}  // namespace rotofold
