#pragma once

#include <vector>

#include "lift/space.h"

namespace rotofold::lift {

// For each point of the shape, itself and then the nearest others: `count` in all, or every point.
std::vector<std::vector<int>> Neighbourhoods(ConstView shape, int count);

// The points' indices in order along the shape's longest axis.
std::vector<int> OrderAlongLength(ConstView shape);

// Rows: the axes along which the shape is longest, then next, then thinnest. They are right-handed.
Mat3 PrincipalAxes(ConstView shape);

}  // namespace rotofold::lift
