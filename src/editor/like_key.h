#pragma once

#include "project/document.h"
#include "project/edit_points.h"

namespace rotofold {

// The outline on `frame`, with `points` arranged as on the nearest other key. That key is placed by
// the points that are kept, or if too few are, by those that agree with it best. Throws Error if
// there is no other key.
Outline ShapedLikeNearestKey(const Shape& shape, int frame, const PointSet& points);

}  // namespace rotofold
