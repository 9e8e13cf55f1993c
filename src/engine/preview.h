#pragma once

#include <string>
#include <vector>

#include "engine/shot.h"
#include "project/document.h"

namespace rotofold {

// A solution for `shape` straight after an edit, made without reading the footage: stale gaps are
// filled from the manifold and from what `before`, the shape before the edit, knew about the
// motion. Fresh gaps and locked frames are kept to the bit. The filled gaps stay stale until
// SolveShape replaces them. For a new shape, `before` is an empty one.
std::vector<SolvedGap> PreviewShape(const Project& project, const Shot& shot, const Shape& before,
                                    const Shape& shape, const std::string& device = "auto");

}  // namespace rotofold
