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
};

// All that the solver is ever told: on this frame, this place on the curve lies near this target.
struct Observation {
  int frame = 0;
  CurvePlace place;
  Vec2 target;
  Information information;
};

}  // namespace rotofold
