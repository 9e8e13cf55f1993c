#pragma once

#include "manifold/shape_manifold.h"
#include "solver/observation.h"

namespace rotofold {

// How a whole shape follows some of its points: the solver's prior on one frame, with the dragged
// and pinned points as hard observations. That is linear, so it is worked out once for a drag.
class DragField {
 public:
  // `controls` are in the image. `doubt` has a value for each point, or none.
  DragField(const Topology& topology, const ShapeManifold& manifold, std::span<const Vec2> controls,
            std::span<const double> doubt, std::span<const int> dragged,
            std::span<const int> pinned);

  // How far each control moves. The dragged points and their handles move by exactly `offset`.
  std::vector<Vec2> Moves(Vec2 offset) const;

 private:
  std::vector<Vec2> by_x_;
  std::vector<Vec2> by_y_;
};

}  // namespace rotofold
