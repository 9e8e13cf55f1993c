#pragma once

#include <optional>
#include <vector>

#include "base/progress.h"
#include "lift/reconstruction.h"

namespace rotofold::lift {

// The shapes that an object takes: a mean plus a blend of modes, with weights of unit variance.
struct ShapeSpace {
  std::vector<int> points;  // Their numbers, rising.
  Matrix basis;             // Three rows for the mean, and for each mode.
  double noise = 0;         // The deviation, in one coordinate, of what the modes leave out.

  int modes() const { return basis.rows() / 3 - 1; }
  bool operator==(const ShapeSpace&) const = default;
};

// The principal components of `shapes`, which are in the object's frame: as many as hold all but
// `lost` of the squared size of the shapes, up to `max_modes`.
ShapeSpace LearnShapeSpace(const Shapes& shapes, int max_modes, double lost);

// Frames by modes: the blends that come nearest to `shapes`. The modes are orthogonal, as learned.
Matrix WeightsIn(const ShapeSpace& space, const Shapes& shapes);

// Finds each frame's pose and weights from that frame alone, and so places the points that it does
// not show. The result has all of the space's points. Throws Error if a tracked point is not one.
Reconstruction FitShapeSpace(const Tracks& tracks, const Lens& lens, const ShapeSpace& space,
                             Progress& progress);

// `tracks` with a column for each of `points`, which rise. Throws Error, saying that `owner` lacks
// it, if a tracked point is not among them.
Tracks WithPoints(const Tracks& tracks, const std::vector<int>& points, std::string_view owner);

}  // namespace rotofold::lift
