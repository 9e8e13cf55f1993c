#pragma once

#include "evidence/plane.h"
#include "solver/observation.h"

namespace rotofold {

inline constexpr int kPatchSize = 8;
inline constexpr float kNoMatchCost = 17;

// Where a patch was found, as an offset, and how well.
struct PatchMatch {
  Vec2 offset;
  Information information;
  float cost = 0;  // The RMS colour difference, which levels off a little above kNoMatchCost.
};

// A square of colour in which only the pixels that have weight count, so that an object is
// followed right up to its outline without the background pulling on it.
class Patch {
 public:
  // (x, y) is its top left. `source` must reach one pixel further on every side.
  Patch(const ColorPlanes& source, const Plane& weight, int x, int y);

  // The mean colour difference at a whole offset; large if the patch would leave `target`.
  float Cost(const ColorPlanes& target, int dx, int dy) const;

  // Lucas-Kanade from `start`.
  PatchMatch Refine(const ColorPlanes& target, Vec2 start) const;

 private:
  const ColorPlanes& source_;
  int x_;
  int y_;
  alignas(64) std::array<float, kPatchSize * kPatchSize> weight_;  // Sums to 1.
  alignas(64) std::array<std::array<float, kPatchSize * kPatchSize>, 3> color_;
  float mass_;
};

}  // namespace rotofold
