#include "scenes/score.h"

namespace rotofold::lift {

double ShapeError(Shapes result, Shapes truth, bool fit_scale) {
  CenterRows(result.positions);
  CenterRows(truth.positions);
  if (fit_scale) {
    Scale(result.positions,
          std::sqrt(SquaredNorm(truth.positions) / SquaredNorm(result.positions)));
  }
  Mat3 cross{};
  double deviation = 0;
  for (int t = 0; t < truth.num_frames(); ++t) {
    for (int axis = 0; axis < 3; ++axis) {
      cross[axis] += Correlation(truth[t], result[t])[axis];
      deviation += std::sqrt(SquaredNorm(truth[t].Rows(axis, 1)) * truth.num_points()) / 3;
    }
  }
  const double sign = Dot(cross[0], Cross(cross[1], cross[2])) < 0 ? -1 : 1;
  const Mat3 turn = NearestRotation({sign * cross[0], sign * cross[1], sign * cross[2]});
  double distance = 0;
  for (int t = 0; t < truth.num_frames(); ++t) {
    for (int j = 0; j < truth.num_points(); ++j) {
      distance += Length(sign * (turn * PointOf(result[t], j)) - PointOf(truth[t], j));
    }
  }
  return distance / deviation;
}

double FlatError(const Shapes& truth) {
  Shapes flat = truth;
  for (int t = 0; t < flat.num_frames(); ++t) Scale(flat[t].Rows(2, 1), 0);
  return ShapeError(flat, truth);
}

}  // namespace rotofold::lift
