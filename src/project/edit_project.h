#pragma once

#include <span>
#include <string>

#include "project/document.h"
#include "spline/curve.h"

// Edits of the lists of shapes and layers. Each returns the changed project.

namespace rotofold {

// `layer` and those around it, innermost first.
std::vector<const Layer*> Ancestry(const Project& project, Id layer);

// `stem`, or `stem` with the lowest number that no shape or layer has taken.
std::string UnusedName(const Project& project, const std::string& stem);

// Whether the shape or a layer around it is locked.
bool IsLockedAgainstEditing(const Project& project, const Shape& shape);
void RefuseIfLocked(const Project& project, const Shape& shape);
// Whether it is neither that nor hidden.
bool IsEditable(const Project& project, const Shape& shape);

// As edit_shape.h's. No curve changes, so what was solved stays fresh, in other shapes too.
Project InsertPoint(const Project& project, Id shape, CurvePlace place);

// On top of the others, with the id NextId(project).
Project AddShape(Project project, Shape shape);

// A new layer, with the id NextId(project), around those of `shapes` that share the first's layer.
Project AddLayer(Project project, std::span<const Id> shapes);

// Shapes, and layers with all that is in them. No shape goes on naming a removed occluder.
Project RemoveItems(Project project, std::span<const Id> ids);

// Moves a shape to `index` in the compositing order.
Project ReorderShape(Project project, Id shape, int index);

// Puts a shape in another layer. Its transform takes up the difference on each frame of `shot`, so
// it stays where it was in the image.
Project ReparentShape(Project project, Id shape, Id layer, FrameRange shot);

// The given shapes with the layers around them: what the clipboard holds.
Project ExtractShapes(const Project& project, std::span<const Id> shapes);

// Adds the shapes of `source` on top, under new ids and unused names. Its layers come too, unless
// the project has them already.
Project PasteShapes(Project project, Project source);

}  // namespace rotofold
