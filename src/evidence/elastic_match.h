#pragma once

#include "evidence/polyline.h"

namespace rotofold {

// A correspondence between two closed curves that keeps their order and covers both.
struct ElasticMatch {
  std::vector<double> in_target;  // For each source point, a fractional index of the target.
  std::vector<double> in_source;  // And the other way round.
};

// By dynamic time warping on position and direction. The curves must run the same way round. A
// limb that only one of them has draws in the other's points from either side of its root.
ElasticMatch MatchElastically(const Polyline& source, const Polyline& target);

}  // namespace rotofold
