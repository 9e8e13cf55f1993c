#pragma once

#include <optional>

#include "base/progress.h"
#include "lift/reconstruction.h"
#include "lift/shape_space.h"

// Non-rigid structure from motion: a 3D shape for every frame, and the camera, from 2D tracks.

namespace rotofold::lift {

enum class Method {
  kProcrustean,   // lift/procrustean.h
  kPpca,          // lift/ppca.h
  kPpcaDynamics,  // Likewise.
  kCoarseToFine,  // lift/coarse_to_fine.h
  kRigid,         // Likewise, with no modes.
  kKnownSpace,    // lift/shape_space.h
  kReference,     // lift/reference_fit.h
};

inline constexpr int kMaxModes = 64;

struct Options {
  Method method = Method::kProcrustean;
  Lens lens;  // Weak perspective by default. The two kinds of PPCA know no other.
  // For PPCA and coarse-to-fine; for a known space, how many of its modes to use. 0 is rigid.
  std::optional<int> modes;
  bool refine_cameras = true;       // For coarse-to-fine.
  std::optional<ShapeSpace> space;  // For kKnownSpace.
  std::optional<Shapes> reference;  // For kReference, which uses its first frame.
  std::optional<Shapes> examples;   // Likewise. By default, bends of the reference.
};

// Throws Error, naming the cause, if the tracks are too few to lift. If they are enough, but their
// motion cannot determine depth, the result's `doubt` says so.
Reconstruction Lift(const Tracks& tracks, const Options& options, Progress& progress);

}  // namespace rotofold::lift
