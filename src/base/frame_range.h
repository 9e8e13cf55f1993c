#pragma once

#include <algorithm>

namespace rotofold {

// Frames `first` to `last`, both included, in the footage's own numbers. Empty by default.
struct FrameRange {
  int first = 0;
  int last = -1;

  bool empty() const { return last < first; }
  int size() const { return empty() ? 0 : last - first + 1; }
  bool Contains(int frame) const { return first <= frame && frame <= last; }
  bool operator==(const FrameRange&) const = default;
};

inline FrameRange Intersection(FrameRange a, FrameRange b) {
  return {std::max(a.first, b.first), std::min(a.last, b.last)};
}

}  // namespace rotofold
