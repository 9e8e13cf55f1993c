#pragma once

#include <vector>

#include "matte/rasterize.h"

// Shapes as polygons. These lie in square pixels: the image's, with x times the pixel aspect.

namespace rotofold {

// The feather curve lies at position + offset + spread * the outward normal.
struct ContourPoint {
  Vec2 position;
  Vec2 offset;
  double spread = 0;
};

using Contour = std::vector<ContourPoint>;

inline ContourPoint Lerp(const ContourPoint& a, const ContourPoint& b, double t) {
  return {Lerp(a.position, b.position, t), Lerp(a.offset, b.offset, t),
          a.spread + t * (b.spread - a.spread)};
}

// An edge shorter than this has no direction to speak of.
inline constexpr double kShortestEdge = 1e-4;

// For a contour that runs clockwise on screen.
inline Vec2 OutwardNormal(Vec2 direction) { return Normalized({direction.y, -direction.x}); }
// From one unit vector to another, clockwise on screen.
inline double Turn(Vec2 from, Vec2 to) { return std::atan2(Cross(from, to), Dot(from, to)); }
inline Vec2 Turned(Vec2 v, double angle) {
  return std::cos(angle) * v + std::sin(angle) * Vec2{-v.y, v.x};
}

// The closed polygon of a shape or round a stroke, which may cross itself. It is coarse where it
// cannot touch the frame, and empty if the shape has no extent or is not finite.
Contour ShapeContour(const MatteShape& shape, const MatteFormat& format);

}  // namespace rotofold
