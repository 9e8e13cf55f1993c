#pragma once

#include "evidence/polyline.h"
#include "solver/shot_solver.h"

namespace rotofold {

// The places on a spline at which evidence is gathered, a few working pixels apart.
class Places {
 public:
  // The size of what the frame shows of the anchors sets the working scale.
  Places(const Topology& topology, std::span<const Anchor> anchors, Size frame);

  int size() const { return static_cast<int>(stencils_.size()); }
  // Image pixels to a working pixel.
  int factor() const { return factor_; }
  // `index` may be fractional.
  CurvePlace At(double index) const;
  // The index of the first place of a point's segment, or of the last place for an open end.
  int IndexOfPoint(int point) const;
  // Each place's position, in working pixels.
  Polyline Trace(std::span<const Vec2> controls) const;

 private:
  int num_segments_;
  bool closed_;
  int factor_ = 1;
  std::vector<double> parameters_;  // Segment plus t, ending with the number of segments.
  std::vector<Stencil> stencils_;
};

}  // namespace rotofold
