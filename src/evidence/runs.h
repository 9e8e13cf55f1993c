#pragma once

#include <span>
#include <vector>

#include "evidence/row.h"
#include "kernels/likeness.h"

namespace rotofold {

// The first index of each run of pixels in which `wanted(index)` holds for some pixel of a row,
// leaving out `border` lines at the top and bottom. The window's width is a multiple of a run's.
template <typename Predicate>
std::vector<int> RunsWhere(PixelRect window, int border, const Predicate& wanted) {
  static_assert(kRunLength == 2 * kRowLength);
  std::vector<int> runs;
  Vectorized([&] {
    const int end = (window.height - border) * window.width;
    for (int run = border * window.width; run < end; run += kRunLength) {
      if (Any(wanted(run) | wanted(run + kRowLength))) runs.push_back(run);
    }
  });
  return runs;
}

// Calls visit(index) for each row of the runs.
template <typename Visit>
void ForEachIndex(std::span<const int> runs, const Visit& visit) {
  Vectorized([&] {
    for (const int run : runs) {
      for (int index = run; index < run + kRunLength; index += kRowLength) visit(index);
    }
  });
}

}  // namespace rotofold
