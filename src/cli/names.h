#pragma once

#include <span>
#include <string>
#include <vector>

#include "project/document.h"

// Shapes and layers as the command line names them: by name, or as #ID.

namespace rotofold {

// All that any of `names` stands for, in the project's order. A name that stands for none throws
// Error, which lists what there is.
std::vector<Id> ShapesNamed(const Project& project, std::span<const std::string> names);
std::vector<Id> LayersNamed(const Project& project, std::span<const std::string> names);

// The first few, each with its id, for a message.
std::string ListShapes(const Project& project);

}  // namespace rotofold
