#pragma once

#include "engine/shot.h"
#include "lift/reconstruction.h"

namespace rotofold::lift {

// Footage of a mottled bust that turns from side to side while it twists and sways, before a still
// wall. Each row of the picture cuts it in an ellipse, so the truth is exact.
class TurningFigure {
 public:
  // `turn` is how far it turns each way, in radians.
  explicit TurningFigure(int frames, double turn = 0.5, unsigned seed = 1)
      : frames_(frames), turn_(turn), seed_(seed) {}

  // One shape, keyed on every `interval`th frame and on the last.
  LoadedShot Keyed(int interval) const;

  // For what TrackShape gave. A feature's truth is the spot of skin on which it was first seen; a
  // spline point's is on the rim.
  Shapes Truth(const Tracks& tracks, int spline_points) const;

 private:
  struct Section;
  Section SectionAt(int frame, double y) const;
  Image Paint(int frame) const;

  int frames_;
  double turn_;
  unsigned seed_;
};

}  // namespace rotofold::lift
