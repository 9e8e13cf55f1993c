#pragma once

#include "project/document.h"

namespace rotofold {

// Adapts a closed, delivered shape to two habits of Blender's rasteriser.
//
// It smooths a hard edge with a ramp that lies wholly outside, so the curve moves in by half of it.
// And it fills next to nothing if the leftmost point lies on a tip that has crossed over itself, so
// such a tip is widened until it uncrosses. Returns false if the curve still has sizeable loops.
bool AdaptKeysToBlender(Shape& shape, Size size);

}  // namespace rotofold
