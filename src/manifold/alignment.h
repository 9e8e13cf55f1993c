#pragma once

#include <span>
#include <vector>

#include "manifold/similarity.h"

namespace rotofold {

// Controls split into a pose and a shape, so that controls[i] = pose(shape[i]).
//
// The shape is centred on the origin and has an RMS radius of 1, so the pose's scale is the radius
// in pixels. Controls that all coincide get a shape of zeros and a scale of 1: a pose can always be
// inverted.
struct PosedShape {
  Similarity pose;
  std::vector<Vec2> shape;
};

// Splits `controls` so that the shape is turned as close to `reference` as it can be.
PosedShape AlignTo(std::span<const Vec2> controls, std::span<const Vec2> reference);

struct Alignment {
  std::vector<Vec2> mean;  // Of the shapes, each of which is aligned to it.
  std::vector<PosedShape> keys;
};

// Generalised Procrustes analysis. The mean stands the same way up as `upright`.
Alignment AlignKeys(std::span<const std::vector<Vec2>> keys, std::span<const Vec2> upright);

}  // namespace rotofold
