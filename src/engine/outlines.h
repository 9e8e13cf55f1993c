#pragma once

#include <vector>

#include "engine/shot.h"
#include "evidence/polyline.h"

// Shapes as the trackers take them: flattened, in the image.

namespace rotofold {

Polyline FlatOutline(const Project& project, const Shape& shape, int frame);

// Of the shapes that `shape` names as passing in front of it, and that are alive on `frame`.
std::vector<Polyline> OccluderOutlines(const Project& project, const Shot& shot, const Shape& shape,
                                       int frame);

}  // namespace rotofold
