#pragma once

#include <vector>

#include "manifold/gplvm.h"

namespace rotofold {

// Y Y', row by row.
std::vector<double> GramMatrix(const GplvmData& data);

// Layouts of the keys to start training from. The objective has many local minima, and each layout
// is the best on some shapes. The first is the two principal components.
std::vector<std::vector<Vec2>> StartingLayouts(const GplvmData& data);

}  // namespace rotofold
