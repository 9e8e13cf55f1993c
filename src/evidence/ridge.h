#pragma once

#include "evidence/profile.h"

namespace rotofold {

// How an open stroke, such as a hair or a wire, stands out from what lies on either side of it,
// as learnt from a key. Lengths are in working pixels.
class Ridge {
 public:
  Ridge(const ColorPlanes& picture, const Polyline& key);

  double half_width() const { return half_width_; }

  // Moves each of the key's places along its normal onto the ridge, smoothly along the stroke.
  // Where the key shows no ridge, the places follow their neighbours or stay.
  Polyline Snap(const ColorPlanes& picture, Polyline line) const;

 private:
  int half_width_ = 1;
  // For each place, the stroke's colour less its surroundings'.
  std::vector<Color> contrast_;
};

}  // namespace rotofold
