#pragma once

#include <memory>
#include <span>

#include "engine/latent_map.h"
#include "plate/plate.h"
#include "project/document.h"

namespace rotofold {

// One intelligent drag, from press to release. Construction prepares it, so that each step is
// quick.
class IntelligentDrag {
 public:
  // `dragged` and `pinned` are point indices. A lone point on a closed shape also draws its
  // surroundings onto an edge in `footage`, unless that is null. The frame is studied in the
  // background. If `map` was made from the same keys, its manifold saves training one.
  IntelligentDrag(const Project& project, const std::shared_ptr<const Plate>& footage,
                  const Shape& shape, int frame, std::span<const int> dragged,
                  std::span<const int> pinned, const LatentMap* map = nullptr);
  ~IntelligentDrag();

  // The outline, in the shape's own space, with the dragged points moved by exactly `offset` in
  // the image and the pinned ones where they were. No offset gives the outline as it was.
  Outline Step(Vec2 offset) const;
  // The same, but without the edge if it would have to wait for it.
  Outline QuickStep(Vec2 offset) const;

 private:
  Outline Moved(Vec2 offset, bool to_edge) const;

  struct State;
  std::unique_ptr<const State> state_;
};

}  // namespace rotofold
