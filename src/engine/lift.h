#pragma once

#include <vector>

#include "base/progress.h"
#include "engine/shot.h"
#include "lift/lift.h"
#include "solver/observation.h"

// From a roto shape to 3D, and back to the shot solver.

namespace rotofold {

// The spline's own points, numbered from 0 as it numbers them, and after those the features that
// can be followed in the footage inside it. A point behind an occluder is unseen. Throws Error if
// the shape's solution is stale on `frames`, or it does not exist on enough of them.
lift::Tracks TrackShape(const Project& project, const Shot& shot, const Shape& shape,
                        FrameRange frames, Progress& progress);

// TrackShape and Lift, with the default method.
lift::Reconstruction LiftShape(const Project& project, const Shot& shot, const Shape& shape,
                               FrameRange frames, Progress& progress);

// Where a shape space with few modes, learned from all of `tracks`, puts the spline's points:
// evidence for SolveOptions::observations, which also covers frames on which a point is hidden.
std::vector<Observation> ReprojectedObservations(const lift::Tracks& tracks, const Shape& shape,
                                                 Progress& progress);

bool IsGltfName(const std::filesystem::path& path);
// Animated glTF if that is what `path` names, and otherwise CSV in the camera's frame.
void WriteLifted(const lift::Reconstruction& lifted, const Shot& shot,
                 const std::filesystem::path& path);

}  // namespace rotofold
