#pragma once

#include <cmath>
#include <span>

#include "base/geometry.h"

namespace rotofold {

// A turn and a uniform scaling about the origin, then a translation.
struct Similarity {
  Vec2 axis = {1, 0};  // Where (1, 0) goes before the translation: scale * (cos, sin).
  Vec2 translation;

  double Scale() const { return Length(axis); }
  // Clockwise on screen, in [-pi, pi].
  double Angle() const { return std::atan2(axis.y, axis.x); }

  // Maps an offset, which the translation leaves alone.
  Vec2 Linear(Vec2 v) const { return {axis.x * v.x - axis.y * v.y, axis.y * v.x + axis.x * v.y}; }
  Vec2 operator()(Vec2 p) const { return Linear(p) + translation; }

  // Not finite if the scale is zero.
  Similarity Inverse() const {
    const Similarity back = {.axis = Vec2{axis.x, -axis.y} / SquaredLength(axis)};
    return {back.axis, -back.Linear(translation)};
  }
  Homography ToHomography() const {
    return {{axis.x, -axis.y, translation.x, axis.y, axis.x, translation.y, 0, 0, 1}};
  }
  bool operator==(const Similarity&) const = default;
};

// The similarity that carries `from` closest to `to`, in least squares. Where `from` has no extent
// it is a translation.
Similarity FitSimilarity(std::span<const Vec2> from, std::span<const Vec2> to);

}  // namespace rotofold
