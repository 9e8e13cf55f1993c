#pragma once

#include <array>
#include <span>
#include <vector>

#include "spline/outline.h"

namespace rotofold {

// A place on a curve, which names the same feature on every frame. `t` runs from 0 to 1.
struct CurvePlace {
  int segment = 0;
  double t = 0;
};

// A quantity that is linear in a curve's controls. An index may occur more than once.
struct Stencil {
  std::array<int, 4> index = {};
  std::array<double, 4> weight = {};

  Vec2 operator()(std::span<const Vec2> controls) const {
    Vec2 sum;
    for (int i = 0; i < 4; ++i) sum += weight[i] * controls[index[i]];
    return sum;
  }
};

Stencil PositionStencil(const Topology& topology, CurvePlace place);
// The derivative by t.
Stencil TangentStencil(const Topology& topology, CurvePlace place);

using Cubic = std::array<Vec2, 4>;

// A segment of either basis as a cubic Bezier, in the order that the curve runs.
Cubic SegmentCubic(const Topology& topology, std::span<const Vec2> controls, int segment);

Vec2 PointOn(const Cubic& cubic, double t);

// The controls of the Bezier spline that has the same curve and number of points.
std::vector<Vec2> ToBezier(const Topology& topology, std::span<const Vec2> controls);

// How many equal steps of t keep a polyline within `tolerance` pixels of the cubic.
int StepsForTolerance(const Cubic& cubic, double tolerance);

// A polyline within `tolerance` pixels of the curve. A closed one does not repeat its first point.
std::vector<Vec2> Flatten(const Topology& topology, std::span<const Vec2> controls,
                          double tolerance);

// The place closest to `target`. The curve must have a segment.
CurvePlace NearestPlace(const Topology& topology, std::span<const Vec2> controls, Vec2 target);

// Positive if the polygon runs clockwise on screen.
double SignedArea(std::span<const Vec2> polygon);

}  // namespace rotofold
