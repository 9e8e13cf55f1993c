#pragma once

#include <filesystem>

#include "lift/shape_space.h"

// A shape space as a JSON file, which docs/lift.md describes.

namespace rotofold::lift {

void SaveShapeSpace(const ShapeSpace& space, const std::filesystem::path& path);
// Throws Error, naming the file and the cause.
ShapeSpace LoadShapeSpace(const std::filesystem::path& path);

}  // namespace rotofold::lift
