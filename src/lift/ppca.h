#pragma once

#include <optional>

#include "base/progress.h"
#include "lift/reconstruction.h"

namespace rotofold::lift {

struct PpcaOptions {
  // By default 5, or fewer if the tracks' rank leaves no room for so many.
  std::optional<int> modes;
  // Whether the weights follow learned linear dynamics, instead of being independent.
  bool dynamics = false;
};

// Torresani, Hertzmann and Bregler's method (2008). Each frame's shape is a mean plus a blend of
// modes, with Gaussian weights, seen by a weak-perspective camera with its own scale. EM integrates
// the weights out and fits the rest, from a rigid start and with the noise annealed. It ignores
// the lens's focal length.
Reconstruction LiftPpca(const Tracks& tracks, const Lens& lens, const PpcaOptions& options,
                        Progress& progress);

}  // namespace rotofold::lift
