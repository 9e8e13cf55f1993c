#pragma once

#include <memory>

#include "editor/strokes.h"

namespace rotofold {

class Editor;

struct Pointer {
  Vec2 position;  // In the window.
  bool shift = false;
  bool ctrl = false;
  bool alt = false;
};

// What the left button does in the viewer, from press to release. It makes at most one undo step.
class Gesture {
 public:
  virtual ~Gesture() = default;
  // Not called until the pointer has clearly left the place of the press.
  virtual void Move(Editor& editor, const Pointer& pointer) = 0;
  virtual void Finish(Editor& /*editor*/) {}
  virtual void Draw(Strokes& /*strokes*/) const {}
};

// Does what the press itself does, such as selecting. Null if a drag would do nothing more.
std::unique_ptr<Gesture> StartGesture(Editor& editor, const Pointer& pointer);

}  // namespace rotofold
