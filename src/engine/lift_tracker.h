#pragma once

#include <functional>
#include <vector>

#include "base/progress.h"
#include "evidence/polyline.h"
#include "plate/plate.h"

namespace rotofold {

// A feature's place, in image pixels, on each frame from `first` until it was lost.
struct FeatureTrack {
  int first = 0;
  std::vector<Vec2> positions;
};

// Where features may be on one frame: inside a closed outline, and outside those that hide it.
struct TrackedRegion {
  Polyline outline;
  std::vector<Polyline> occluders;
};

// Follows evenly spread corners through `frames`, starting new ones wherever the region shows a
// gap. A track ends when its patch nears the region's edge or cannot be followed back. The work is
// done at 1 / `factor` of the plate's size.
std::vector<FeatureTrack> TrackFeatures(const Plate& plate, FrameRange frames, int factor,
                                        const std::function<TrackedRegion(int frame)>& region,
                                        Progress& progress);

}  // namespace rotofold
