#pragma once

#include <vector>

#include "project/document.h"

namespace rotofold {

// The expected error of a frame's outline in pixels; 0 on a key.
double FrameDoubt(const SolvedFrame& frame);

struct Suggestion {
  Id shape = kNoId;
  int frame = 0;
  double doubt = 0;    // FrameDoubt there.
  double benefit = 0;  // The error that a key there should remove, in pixels summed over frames.
};

// The best frame to key in each solved gap of the shape, best first. Locked frames are left out.
// Beyond the first or last key, it is no further off than the outline can still be trusted.
std::vector<Suggestion> SuggestKeys(const Shape& shape);
// The same for all shapes together.
std::vector<Suggestion> SuggestKeys(const Project& project);

std::string SuggestionsAsJson(const Project& project, const std::vector<Suggestion>& suggestions);

}  // namespace rotofold
