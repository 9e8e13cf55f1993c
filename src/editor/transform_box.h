#pragma once

#include <optional>

#include "editor/gesture.h"

namespace rotofold {

// The box round the selected points, in the window.
struct TransformBox {
  // A part of the box. `side` is -1, 0 or 1 on each axis, and names a corner or an edge.
  struct Grip {
    enum class Kind { kMove, kScale, kRotate, kPivot };
    Kind kind = Kind::kMove;
    Vec2 side;
  };

  // None with fewer than two points, or while the box is switched off.
  static std::optional<TransformBox> Of(const Editor& editor);

  std::optional<Grip> GripAt(Vec2 position) const;
  // What dragging a grip does to the window. Shift keeps proportions, or turns in steps.
  Homography Drag(Grip grip, Vec2 from, const Pointer& to) const;
  void Draw(Strokes& strokes) const;
  Vec2 Corner(Vec2 side) const;

  Box box;
  Vec2 pivot;
  double scale = 1;
};

}  // namespace rotofold
