#pragma once

#include <functional>

#include "editor/editor.h"

// The gestures that change outlines.

namespace rotofold {

// A shape as it was at the press.
struct Held {
  Shape shape;
  Outline outline;
  PointSet points;
  Homography to_window;

  // How far a place has been dragged in the shape's own space.
  Vec2 Offset(Vec2 place, Vec2 window_offset) const;
  Outline Transform(const Homography& in_window) const;
};

Held Hold(const Editor& editor, const Shape& shape, PointSet points);
std::vector<Held> HoldSelectedPoints(const Editor& editor);

// Keys a new outline of each held shape on every move, always from what it was at the press.
class Reshape : public Gesture {
 public:
  using Change = std::function<Outline(const Held&, const Pointer&)>;
  Reshape(std::string label, std::vector<Held> held, Change change,
          std::function<void(Editor&)> on_click = {})
      : label_(std::move(label)),
        held_(std::move(held)),
        change_(std::move(change)),
        on_click_(std::move(on_click)) {}

  void Move(Editor& editor, const Pointer& pointer) override;
  void Finish(Editor& editor) override;

 private:
  std::string label_;
  std::vector<Held> held_;
  Change change_;
  std::function<void(Editor&)> on_click_;
};

// For a press at `from`, in the window. Shift keeps a move level or upright.
Reshape::Change Translate(Vec2 from);
Reshape::Change PullFeather(Vec2 from);
std::unique_ptr<Gesture> DragIntelligently(const Editor& editor, std::vector<Held> held, Vec2 from,
                                           std::function<void(Editor&)> on_click);

}  // namespace rotofold
