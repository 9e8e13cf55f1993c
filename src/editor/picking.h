#pragma once

#include "editor/transform_box.h"
#include "project/document.h"
#include "spline/curve.h"

namespace rotofold {

// What lies under the pointer in the viewer.
struct Hit {
  enum class Kind { kNothing, kPoint, kTangent, kFeather, kCurve, kBox };

  Kind kind = Kind::kNothing;
  Id shape = kNoId;
  int point = 0;
  int control = 0;   // Of a tangent.
  CurvePlace place;  // On a curve.
  TransformBox::Grip grip;
};

Hit Pick(const Editor& editor, Vec2 position);
// Curves alone, those of selected shapes first.
Hit PickCurve(const Editor& editor, Vec2 position);

// Whether a handle is far enough from its point, in the window, to be shown and picked.
bool StandsClear(const Editor& editor, Vec2 handle, Vec2 point);

// Whether a click would close the shape that is being drawn.
bool ClosesPen(const Editor& editor, Vec2 position);

}  // namespace rotofold
