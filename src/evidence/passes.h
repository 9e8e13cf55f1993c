#pragma once

#include <optional>

#include "base/progress.h"
#include "evidence/key_pass.h"
#include "evidence/track.h"
#include "solver/motion_model.h"

namespace rotofold {

// What a KeyPass found on each frame of a span, indexed from the span's first frame.
struct PassRecord {
  std::vector<bool> blind;   // Where the object could not be seen; the paths stand still there.
  Path flow;                 // The key's places, carried by the dense tracker alone.
  std::vector<Path> planar;  // The same by the planar tracker, for each motion model.
  Path seeds;  // Points inside a loose key, carried as `flow` is. Otherwise, each is empty.
  // Only if the pass finds outlines, all of which run the same way round as the key:
  Path outlines;
  Path snapped;                 // The key's places, carried and then moved onto each outline.
  std::vector<Plane> log_odds;  // Only on frames where the two passes are fused.
};

// Carries `key`, which is on the first or the last of `frames`, to the other end.
PassRecord RunPass(const PassContext& context, FrameRange frames, int key_frame,
                   const Polyline& key, std::span<const MotionModel> models, bool will_fuse,
                   Progress& progress);

// One outline for each frame between two keys, cut from the passes' combined log odds.
Path FuseOutlines(const PassContext& context, FrameRange frames, const PassRecord& forward,
                  const PassRecord& backward, Progress& progress);

}  // namespace rotofold
