#pragma once

#include <filesystem>
#include <string>

#include "lift/reconstruction.h"

// The readers take any form that ParseTable does, and throw Error naming the file and the line.

namespace rotofold::lift {

// The columns frame,point,x,y. A point is unseen where it has no row, or an empty x and y.
Tracks ReadTracks(const std::filesystem::path& path);
// The columns frame,point,x,y,z, with every point on every frame. One shape may leave out `frame`.
Shapes ReadShapes(const std::filesystem::path& path);
// One row of fx,fy,cx,cy.
Lens ReadLens(const std::filesystem::path& path);

std::string ToCsv(const Tracks& tracks);
std::string ToCsv(const Shapes& shapes);

}  // namespace rotofold::lift
