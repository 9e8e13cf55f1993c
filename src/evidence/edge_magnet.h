#pragma once

#include "evidence/plane.h"
#include "evidence/polyline.h"
#include "plate/plate.h"
#include "spline/curve.h"

namespace rotofold {

// An artist who drags a point onto the object's edge has shown which edge it is. This draws the
// curve on either side of that point onto the same edge. Everything here is in image pixels.
class EdgeMagnet {
 public:
  // Reads the frame round a closed shape's `controls`, as they are before the drag.
  EdgeMagnet(const Plate& plate, int frame, const Topology& topology,
             std::span<const Vec2> controls, int dragged, std::span<const int> pinned);

  // `controls` are those after the point has been dragged by `distance`. The further that is, the
  // further the curve may move. The dragged and pinned points stay, and so does all of a shape that
  // follows no edge.
  std::vector<Vec2> Settled(std::vector<Vec2> controls, double distance) const;

 private:
  int Neighbour(int steps) const;
  void AimHandles(std::vector<Vec2>& controls, double distance) const;
  std::vector<double> FindEdge(const Polyline& line, double distance) const;

  Topology topology_;
  int dragged_;
  std::vector<bool> held_;  // For each control.
  std::vector<Stencil>
      stencils_;  // The stretch that may move, with the dragged point in the middle.
  int factor_ = 1;
  ColorPlanes picture_;
  bool loose_ = false;
};

}  // namespace rotofold
