#pragma once

#include "evidence/polyline.h"

namespace rotofold {

// Where one tracker puts every place on each frame of a span, in working pixels.
using Path = std::vector<Polyline>;

// A tracker's paths from a span's anchors as one, with the result of the span's free test: carried
// from one anchor, a tracker should land on the other.
struct TestedPath {
  Path path;
  // For each place, the squared distance by which it missed. Empty if there is only one anchor.
  std::vector<double> squared_miss;

  double MeanMiss() const;
};

// Cross-fades a path that starts on the first frame with one that starts on the last. Artists let
// points slide along the outline between keys, so with `slide` each path first slides to meet
// the far key.
TestedPath Blend(const Path& forward, const Path& backward, bool slide);

// A shape that bends and bends back between two keys lets a planar track land perfectly. So where
// the dense tracker parts from it on the way, by more than its own miss, that counts as a miss too.
void AllowForBending(const TestedPath& dense, TestedPath& planar);

}  // namespace rotofold
