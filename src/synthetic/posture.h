#pragma once

#include <vector>

#include "synthetic/synthetic_shot.h"

namespace rotofold {

// Rest space has the figure along x, with its nose near +0.8 and the end of its tail at -1.2.
double PixelsPerRestUnit(Size size);

// The figure's deformation at one time: a map from rest space to pixels, with an exact inverse.
class Posture {
 public:
  Posture(const SyntheticOptions& options, double frame);

  Vec2 ToImage(Vec2 rest) const;
  Vec2 ToRest(Vec2 pixel) const;
  // ToImage with every joint straight.
  const Homography& placement() const { return placement_; }

 private:
  // Turns a sector of the plane about `center`. The turn grows with the distance, and dies away
  // beyond `reach` and on either side of the sector. Distances from the centre are kept.
  struct Joint {
    Vec2 center;
    Vec2 axis;  // The sector's middle, as a unit vector.
    double softness;
    double reach;
    double angle;

    Vec2 Apply(Vec2 point, bool inverse) const;
  };

  std::vector<Joint> joints_;  // From the extremities inward.
  Homography placement_;
  Homography inverse_placement_;
};

// How far the river bed has slid to the left on each frame, in pixels.
double GroundSpeed(const SyntheticOptions& options);

}  // namespace rotofold
