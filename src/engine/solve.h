#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/progress.h"
#include "engine/shot.h"
#include "project/document.h"
#include "solver/observation.h"

namespace rotofold {

// What a solve may draw on. Switching one off shows what it contributes.
struct Sources {
  bool manifold = true;
  bool planar = true;
  bool flow = true;
  bool edges = true;
};

struct SolveOptions {
  // Keep the gaps that are fresh. Otherwise the result depends on no earlier solution, locked
  // frames and shapes apart.
  bool only_stale = false;
  std::string device = "auto";
  Sources sources;
  // More evidence for the shape, in image space.
  std::vector<Observation> observations;
};

// A new solution for `shape`, which belongs to `project`. Occluders are taken as they stand.
// Safe to call from several threads. Throws Cancelled or Error.
std::vector<SolvedGap> SolveShape(const Project& project, const Shot& shot, const Shape& shape,
                                  const SolveOptions& options, Progress& progress);

// `project` with the given shapes solved, or all if none is given. Each comes out the same
// whichever others are solved with it.
Project SolveProject(const Project& project, const Shot& shot, std::span<const Id> shapes,
                     const SolveOptions& options, Progress& progress);

}  // namespace rotofold
