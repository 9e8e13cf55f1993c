#pragma once

#include "spline/outline.h"

namespace rotofold {

// A shape that is being drawn, point by point, in the image. It is not in the document yet.
class Pen {
 public:
  Pen(Basis basis, bool closed, int frame) : basis_(basis), closed_(closed), frame_(frame) {}

  void AddPoint(Vec2 position) { points_.push_back({position}); }
  // A drag from the newest point: it draws out a Bezier's tangent, and moves a B-spline's point.
  void DragTo(Vec2 position);
  void RemovePoint() { points_.pop_back(); }

  int frame() const { return frame_; }
  int size() const { return static_cast<int>(points_.size()); }
  Vec2 Position(int point) const { return points_[point].position; }
  bool CanFinish() const;

  Topology topology() const { return {basis_, closed_, size()}; }
  Outline outline() const;

 private:
  struct Point {
    Vec2 position;
    Vec2 tangent;
  };

  Basis basis_;
  bool closed_;
  int frame_;
  std::vector<Point> points_;
};

}  // namespace rotofold
