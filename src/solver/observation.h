#pragma once

#include "spline/curve.h"

namespace rotofold {

// The inverse of a 2x2 covariance, in 1 / px^2.
struct Information {
  double xx = 0;
  double xy = 0;
  double yy = 0;

  static Information Isotropic(double weight) { return {weight, 0, weight}; }
  // `across` along the unit vector `normal`, and `along` at right angles to it. An edge has no
  // `along`.
  static Information Oriented(Vec2 normal, double across, double along = 0) {
    const double excess = across - along;
    return {along + excess * normal.x * normal.x, excess * normal.x * normal.y,
            along + excess * normal.y * normal.y};
  }

  Vec2 operator*(Vec2 v) const { return {xx * v.x + xy * v.y, xy * v.x + yy * v.y}; }
  // The inverse times v.
  Vec2 Solve(Vec2 v) const { return Information{yy, -xy, xx} * v / (xx * yy - xy * xy); }
};

inline Information operator+(const Information& a, const Information& b) {
  return {a.xx + b.xx, a.xy + b.xy, a.yy + b.yy};
}
inline Information operator*(double s, const Information& a) {
  return {s * a.xx, s * a.xy, s * a.yy};
}

// All that the solver is ever told: on this frame, this place on the curve lies near this target.
struct Observation {
  int frame = 0;
  CurvePlace place;
  Vec2 target;
  Information information;
};

}  // namespace rotofold
