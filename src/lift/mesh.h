#pragma once

#include <array>
#include <vector>

#include "lift/reconstruction.h"

namespace rotofold::lift {

using Triangle = std::array<int, 3>;

// A surface through the points of the mean shape, for display: the small triangles whose own sphere
// holds no other point, which on a plane are Delaunay's. They wind anticlockwise from the camera.
std::vector<Triangle> Triangulate(const Reconstruction& reconstruction);

}  // namespace rotofold::lift
