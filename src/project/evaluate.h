#pragma once

#include "project/document.h"

// What a valid document says about one frame. A `double` frame may be fractional.

namespace rotofold {

// Null if there is none.
const Shape* FindShape(const Project& project, Id id);
Shape* FindShape(Project& project, Id id);
const Layer* FindLayer(const Project& project, Id id);
Layer* FindLayer(Project& project, Id id);
const ShapeKey* FindKey(const Shape& shape, int frame);
// The stored solution, stale or not: project/gaps.h tells which.
const SolvedFrame* FindSolvedFrame(const Shape& shape, int frame);

// Above every id in the project. Shapes and layers draw on the same ids.
Id NextId(const Project& project);
// Gives an id to each shape and layer that has none.
void AssignIds(Project& project);

// From a layer's space to the image. The identity for kNoId.
Homography LayerTransform(const Project& project, Id layer, double frame);
// From the shape's own space to the image.
Homography WorldTransform(const Project& project, const Shape& shape, double frame);

// The shape's opacity times its layers', from 0 to 1.
double EffectiveOpacity(const Project& project, const Shape& shape, double frame);
// Whether the shape and all its layers are switched on.
bool IsShown(const Project& project, const Shape& shape);
// Whether it is shown, and the nearest whole frame lies in its lifetime.
bool IsVisible(const Project& project, const Shape& shape, double frame);

// The frames of `shot` on which the shape exists. May be empty.
FrameRange Lifetime(const Shape& shape, FrameRange shot);
// From the first key of any outline to the last. Empty without shapes.
FrameRange KeySpan(const Project& project);

// In the shape's own space: its key, else its stored solution, else its keys interpolated.
// Beside a solved frame, a fractional frame is a blend of the two whole frames around it.
Outline OutlineAt(const Shape& shape, double frame);
// The same, in the image.
Outline WorldOutline(const Project& project, const Shape& shape, double frame);

}  // namespace rotofold
