#pragma once

#include <memory>
#include <optional>

#include "plate/plate.h"
#include "project/document.h"

// Generated shots with exact truth: a salamander, seen from above, walks over a river bed that
// slides beneath it. Its skin and its true outlines go through one deformation, so each point of
// the truth stays on its feature.

namespace rotofold {

enum class TruthStyle {
  kOutline,  // One closed Bezier, "figure".
  // Ten overlapping B-splines, which have no image edge where they cross each other; six open
  // strokes, "hair ..."; and a loose shape round it all, "garbage", which intersects.
  kStudio,
};

// Frames in one stride at a speed of 1.
inline constexpr int kStrideFrames = 24;

struct SyntheticOptions {
  unsigned seed = 1;  // Picks the textures, the path and the grain.
  Size size = {960, 540};
  int frames = 48;  // Numbered from 0.
  TruthStyle style = TruthStyle::kOutline;
  double grain = 0.01;    // Its standard deviation, where white is 1.
  double shutter = 0;     // Motion blur, in degrees, centred on each frame.
  double speed = 1;       // 0 stills everything but the grain.
  bool rigid = false;     // The figure only moves, turns and scales.
  bool periodic = false;  // The figure repeats itself exactly with every stride.
  FrameRange hidden;      // On these frames a still bar hides the end of the tail ("tail tip").
};

struct SyntheticShot {
  // Paints what is asked of it, when it is asked, so a long shot takes no more memory.
  std::shared_ptr<const Plate> plate;
  // Has a key on every frame, and a size in place of a plate's path.
  Project truth;
  // If any frames are hidden: the bar, which subtracts, with an id that `truth` does not use.
  std::optional<Shape> occluder;
};

// Throws Error if an option is out of range.
SyntheticShot MakeSyntheticShot(const SyntheticOptions& options = {});

// Leaves each shape with its first key, every `interval`th one after that, and its last.
Project KeepEveryNthKey(Project project, int interval);

}  // namespace rotofold
