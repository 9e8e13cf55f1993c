#pragma once

#include <optional>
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

// On a long shot, tracking on to its end takes far longer than the frames that the artist will key
// next. This is the part to solve first: the keys' span, and a little beyond. There is none if the
// stale frames that it would leave for later are few.
std::optional<FrameRange> FramesNearKeys(const Project& project, const Shape& shape,
                                         FrameRange shot);

// `solution` with the frames of `part`, a solution of fewer frames, in its previews. A gap that
// `part` only reaches into is still a preview.
std::vector<SolvedGap> WithPart(std::vector<SolvedGap> solution, std::span<const SolvedGap> part);

}  // namespace rotofold
