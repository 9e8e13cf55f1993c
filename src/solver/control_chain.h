#pragma once

#include <vector>

#include "spline/outline.h"

namespace rotofold {

// The controls' indices in the order that the control polygon visits them.
inline std::vector<int> ControlChain(const Topology& topology) {
  std::vector<int> chain;
  for (int point = 0; point < topology.num_points; ++point) {
    if (topology.basis == Basis::kBSpline) {
      chain.push_back(point);
    } else {
      for (const int control : {kInHandle, kPosition, kOutHandle})
        chain.push_back(3 * point + control);
    }
  }
  return chain;
}

}  // namespace rotofold
