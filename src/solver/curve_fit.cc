#include "solver/curve_fit.h"

#include "base/error.h"
#include "solver/skyline.h"
#include "spline/parameter.h"

namespace rotofold {

// The unknowns are each point's position and the offset of its out handle, which the in handle
// mirrors.
std::vector<Vec2> FitSmoothBezier(const Topology& topology, std::span<const double> parameters,
                                  std::span<const Vec2> targets) {
  const int count = topology.num_points;
  SkylineMatrix hessian = SkylineMatrix::Dense(2 * count);
  std::vector<double> xs(2 * count);
  std::vector<double> ys(2 * count);
  const auto add_row = [&](int segment, const std::array<double, 4>& row, Vec2 target) {
    const int next = (segment + 1) % count;
    const std::array index = {2 * segment, 2 * segment + 1, 2 * next, 2 * next + 1};
    for (int i = 0; i < 4; ++i) {
      xs[index[i]] += row[i] * target.x;
      ys[index[i]] += row[i] * target.y;
      for (int j = 0; j < 4; ++j) {
        if (index[j] <= index[i]) hessian(index[i], index[j]) += row[i] * row[j];
      }
    }
  };
  for (size_t i = 0; i < targets.size(); ++i) {
    const CurvePlace place = PlaceAt(parameters[i], count);
    const std::array<double, 4> w = PositionStencil(topology, place).weight;
    add_row(place.segment, {w[0] + w[1], w[1], w[2] + w[3], -w[2]}, targets[i]);
  }
  // A little stiffness settles segments that have few targets.
  constexpr double kStiffness = 0.03;
  for (int segment = 0; segment < count; ++segment) {
    add_row(segment, {-kStiffness, -2 * kStiffness, kStiffness, -kStiffness}, {});
    add_row(segment, {kStiffness, kStiffness, -kStiffness, 2 * kStiffness}, {});
  }
  if (!hessian.Factorize()) throw Error("a spline cannot be fitted to {} points", targets.size());
  hessian.Solve(xs);
  hessian.Solve(ys);
  std::vector<Vec2> controls;
  for (int point = 0; point < count; ++point) {
    const Vec2 position = {xs[2 * point], ys[2 * point]};
    const Vec2 handle = {xs[2 * point + 1], ys[2 * point + 1]};
    controls.insert(controls.end(), {position, position - handle, position + handle});
  }
  return controls;
}

}  // namespace rotofold
