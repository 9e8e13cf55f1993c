#pragma once

#include "project/document.h"
#include "project/edit_points.h"
#include "spline/curve.h"

// Edits of a shape over time. Each returns the changed shape, and leaves the gaps that it touches
// stale. One that would change a locked frame's key throws Error.

namespace rotofold {

// From the key before `frame` to the one after it, or to the ends of `lifetime`: what a key there
// would have a say in.
FrameRange ReachOfKey(const Shape& shape, int frame, FrameRange lifetime);

// Keys the whole shape. A new key travels on as the one before it does.
Shape SetKey(Shape shape, int frame, Outline outline);
// A shape keeps at least one key.
Shape RemoveKey(Shape shape, int frame);
// Throws Error if `to` has a key already.
Shape MoveKey(Shape shape, int from, int to);

// SetKey, and the same change as offsets in every other key of `range` that is not locked.
Shape RippleKey(Shape shape, int frame, const Outline& outline, FrameRange range);

// In every key and solved frame, with no curve changed. The new point is place.segment + 1.
Shape InsertPoint(Shape shape, CurvePlace place);
// From every key and solved frame. Throws Error if too few would be left to make a curve.
Shape RemovePoints(Shape shape, const PointSet& points);
int FewestPoints(bool closed);

// Only solved frames can be locked: interpolated ones would still follow their keys.
Shape SetRangeLocked(Shape shape, FrameRange range, bool locked);

// Keeps every frame as it is, but as a preview that the next solve replaces.
Shape MarkStale(Shape shape);

// Whether the solver would be given the same problem for both.
bool SolveAlike(const Shape& a, const Shape& b);

}  // namespace rotofold
