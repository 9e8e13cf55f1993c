#pragma once

#include <memory>
#include <span>

#include "engine/shot.h"

namespace rotofold {

// One intelligent drag, from press to release. Construction prepares it, so that each step is
// quick.
class IntelligentDrag {
 public:
  // `dragged` and `pinned` are point indices. A lone point on a closed shape also draws its
  // surroundings onto the footage's edge, for which the frame is read.
  IntelligentDrag(const Project& project, const Shot& shot, const Shape& shape, int frame,
                  std::span<const int> dragged, std::span<const int> pinned);
  ~IntelligentDrag();

  // The outline, in the shape's own space, with the dragged points moved by exactly `offset` in
  // the image and the pinned ones where they were. No offset gives the outline as it was.
  Outline Step(Vec2 offset) const;

 private:
  struct State;
  std::unique_ptr<const State> state_;
};

}  // namespace rotofold
