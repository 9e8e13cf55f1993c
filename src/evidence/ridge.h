#pragma once

#include "evidence/luma_chroma.h"
#include "evidence/plane.h"
#include "evidence/polyline.h"

namespace rotofold {

// How an open stroke, such as a hair or a wire, stands out from what lies on either side of it,
// as learnt from a key. Lengths are in working pixels.
class Ridge {
 public:
  // How far from a stroke the picture is read.
  static constexpr int kReach = 24;

  Ridge(const ColorPlanes& picture, const Polyline& key);

  double half_width() const { return half_width_; }
  // From 0 to 1, whether the key lies on a ridge at this place. A hair's hidden root does not.
  double presence(int place) const { return presence_[place]; }

  // Moves the key's places onto the ridge, and then along it until the stroke ends where the ridge
  // does. Where the key shows no ridge, or no end to it, the places follow the others or stay.
  Polyline Snap(const ColorPlanes& picture, const Polyline& line) const;
  // Nothing marks a place along a ridge, so this spaces the places as on the key.
  Polyline Respaced(const Polyline& line) const;

 private:
  // How much of a ridge there is at each pixel along the tangent, out through one end.
  using EndProfile = std::array<float, 2 * kReach>;

  float Likeness(int place, LumaChroma middle, LumaChroma left, LumaChroma right) const;
  Polyline SnapAcross(const ColorPlanes& picture, const Polyline& line) const;
  // `end` is 0 for the first place and 1 for the last.
  EndProfile ProfileAtEnd(const ColorPlanes& picture, const Polyline& line, int end) const;
  int Overhang(const ColorPlanes& picture, const Polyline& line, int end, int reach) const;

  int half_width_ = 1;
  // For each place, the stroke's colour less its surroundings'.
  std::vector<LumaChroma> contrast_;
  std::vector<double> presence_;
  std::vector<double> lengths_;  // Along the key, to each place.
  std::array<EndProfile, 2> ends_;
};

}  // namespace rotofold
