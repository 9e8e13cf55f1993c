#pragma once

#include <set>

#include "spline/outline.h"

// Edits of a shape on one frame. Each returns the changed outline.

namespace rotofold {

using PointSet = std::set<int>;

PointSet AllPoints(const Topology& topology);

// The index of the control that is a point's own position.
inline int PositionControl(const Topology& topology, int point) {
  return point * topology.ControlsPerPoint();
}

// Points take their handles and their feather with them.
Outline TransformPoints(const Topology& topology, const Outline& outline, const PointSet& points,
                        const Homography& transform);

// Moves a Bezier handle. If its point was smooth, the other handle turns to keep it so, unless
// `break_tangent` is set.
Outline MoveHandle(Outline outline, int control, Vec2 target, bool break_tangent);

// Gives Bezier points tangents along the line between their neighbours.
Outline SmoothPoints(const Topology& topology, Outline outline, const PointSet& points);
// Draws Bezier points' handles in, which leaves corners.
Outline CuspPoints(Outline outline, const PointSet& points);

// Adds `offset` to the points' feather.
Outline MoveFeather(const Topology& topology, Outline outline, const PointSet& points, Vec2 offset);
// Moves the points' feather away from the shape by `distance` pixels.
Outline GrowFeather(const Topology& topology, Outline outline, const PointSet& points,
                    double distance);
Outline ResetFeather(const Topology& topology, Outline outline, const PointSet& points);

// Multiplies an open stroke's width at the points.
Outline ScaleWidths(const Topology& topology, Outline outline, const PointSet& points,
                    double factor);

// Takes the points, with their feather and width, from `source`, which has the same topology.
Outline CopyPoints(const Topology& topology, Outline outline, const PointSet& points,
                   const Outline& source);

// Makes in `outline` the change that led from `before` to `after`, as offsets.
Outline AddChange(Outline outline, const Outline& before, const Outline& after);

}  // namespace rotofold
