#pragma once

#include <vector>

#include "project/document.h"

// A gap is a run of frames between two keys, before the first or after the last. Gaps are solved,
// and go stale, one by one.

namespace rotofold {

// The shape's gaps in rising order, cut to its lifetime within `shot`.
std::vector<FrameRange> Gaps(const Shape& shape, FrameRange shot);

// A hash of what a gap is solved from: the keys on either side, the transforms, the settings and
// the occluders' keys. It is never 0, which marks a preview. It is part of the file format.
std::uint64_t GapInputs(const Project& project, const Shape& shape, FrameRange gap);

bool IsLocked(const Shape& shape, int frame);

// The stored gap that covers `gap` and was solved from the document as it now is, or null.
const SolvedGap* FindFreshGap(const Project& project, const Shape& shape, FrameRange gap);

// The gaps that have no fresh solution, unless all their frames are locked and stored.
std::vector<FrameRange> StaleGaps(const Project& project, const Shape& shape, FrameRange shot);

// Throws Error, naming the shape and the frames, if any of `wanted` would come from a stale gap.
// A shape with no solution at all is not stale: it interpolates its keys.
void CheckFresh(const Project& project, const Shape& shape, FrameRange shot, FrameRange wanted);

// For an edit that changed keys and solution alike, such as inserting a point: gaps that were fresh
// in `before` are marked fresh in `after`.
void KeepFresh(const Project& before, Project& after);

}  // namespace rotofold
