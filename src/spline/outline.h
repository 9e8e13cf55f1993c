#pragma once

#include <vector>

#include "base/geometry.h"

namespace rotofold {

enum class Basis { kBezier, kBSpline };

// What all the frames of a shape have in common.
//
// A Bezier point has three controls, all absolute: its position, the handle that faces the previous
// point, and the handle that faces the next. A B-spline point is one control. The B-spline is cubic
// and, when open, runs from its first control to its last, with no curvature at either end.
struct Topology {
  Basis basis = Basis::kBezier;
  bool closed = true;
  int num_points = 0;
  // B-splines only: each segment's parameter length, or empty if all are equal. They become unequal
  // when a point is inserted, which is what lets the curve stay exactly as it was.
  std::vector<double> knot_intervals;

  int ControlsPerPoint() const { return basis == Basis::kBezier ? 3 : 1; }
  int NumControls() const { return num_points * ControlsPerPoint(); }
  // Segment i runs from point i to the next.
  int NumSegments() const { return closed ? num_points : std::max(num_points - 1, 0); }
  bool operator==(const Topology&) const = default;
};

// Where a Bezier point's controls lie, from 3 * point.
inline constexpr int kPosition = 0;
inline constexpr int kInHandle = 1;
inline constexpr int kOutHandle = 2;

// A shape on one frame.
struct Outline {
  std::vector<Vec2> controls;
  // One offset for each control, giving the curve on which the matte has faded out. Empty: none.
  std::vector<Vec2> feather;
  // One factor for each point, on an open stroke's width. Empty: all 1.
  std::vector<double> widths;

  bool operator==(const Outline&) const = default;
};

// Maps the controls and the feather curve. The identity changes no bit.
Outline Transformed(const Outline& outline, const Homography& transform);

}  // namespace rotofold
