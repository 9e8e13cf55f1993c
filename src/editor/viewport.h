#pragma once

#include "base/geometry.h"

namespace rotofold {

// How the image lies in the viewer. Window positions are in points, from the window's top left.
class Viewport {
 public:
  // Call before each use. The image is fitted to `area` until it is zoomed or panned.
  void Layout(Box area, Size image, double pixel_aspect);

  void Fit() { fitted_ = true; }
  // Fills most of the viewer with a part of the image.
  void Frame(Box part);
  // What lies under `anchor` stays there.
  void Zoom(double factor, Vec2 anchor);
  void Pan(Vec2 offset);

  const Box& area() const { return area_; }
  double zoom() const { return zoom_; }
  Homography ToWindow() const;

 private:
  void Show(Box part, double share);

  Box area_ = {{0, 0}, {1, 1}};
  double pixel_aspect_ = 1;
  bool fitted_ = true;
  double zoom_ = 1;
  Vec2 center_;  // The place in the image that lies in the middle of the area.
};

}  // namespace rotofold
