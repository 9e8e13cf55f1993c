#include "exchange/fit_motion.h"

#include <Eigen/Cholesky>

namespace rotofold {
namespace {

Vec2 Mean(std::span<const Vec2> points) {
  Vec2 sum;
  for (const Vec2 point : points) sum += point;
  return sum / static_cast<double>(points.size());
}

}  // namespace

Homography FitMotion(MotionModel model, std::span<const Vec2> from, std::span<const Vec2> to) {
  // Translation, scale, rotation, stretch, shear and tilt. Each model frees a prefix of them.
  using Vector = Eigen::Matrix<double, 8, 1>;
  using Matrix = Eigen::Matrix<double, 8, 8>;
  const int free = model == MotionModel::kPerspective ? 8 : model == MotionModel::kAffine ? 6 : 4;
  const Vec2 from_center = Mean(from);
  const Vec2 to_center = Mean(to);
  const double radius = std::max(Length(BoundingBox(from).Extent()) / 2, 1e-6);
  Matrix normal = 1e-12 * Matrix::Identity();
  Vector gradient = Vector::Zero();
  const auto add = [&](const Vector& row, double miss) {
    for (int i = 0; i < free; ++i) {
      gradient[i] += row[i] * miss;
      for (int j = i; j < free; ++j) normal(j, i) += row[i] * row[j];
    }
  };
  for (size_t i = 0; i < from.size(); ++i) {
    const auto [x, y] = (from[i] - from_center) / radius;
    const auto [u, v] = (to[i] - to_center) / radius;
    add({1.0, 0.0, x, -y, x, y, -x * u, -y * u}, u - x);
    add({0.0, 1.0, y, x, -y, x, -x * v, -y * v}, v - y);
  }
  const Vector p = normal.ldlt().solve(gradient);
  const Homography fit = {
      {1 + p[2] + p[4], p[5] - p[3], p[0], p[5] + p[3], 1 + p[2] - p[4], p[1], p[6], p[7], 1}};
  return Homography::Translation(to_center) * Homography::Scaling({radius, radius}) * fit *
         Homography::Scaling({1 / radius, 1 / radius}) * Homography::Translation(-from_center);
}

}  // namespace rotofold
