#include "editor/pen.h"

#include "project/edit_shape.h"

namespace rotofold {

void Pen::DragTo(Vec2 position) {
  Point& point = points_.back();
  if (basis_ == Basis::kBezier) {
    point.tangent = position - point.position;
  } else {
    point.position = position;
  }
}

bool Pen::CanFinish() const { return size() >= FewestPoints(closed_); }

Outline Pen::outline() const {
  Outline outline;
  for (const auto& [position, tangent] : points_) {
    outline.controls.push_back(position);
    if (basis_ == Basis::kBezier) {
      outline.controls.insert(outline.controls.end(), {position - tangent, position + tangent});
    }
  }
  return outline;
}

}  // namespace rotofold
