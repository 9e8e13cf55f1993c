#pragma once

#include <string>
#include <vector>

#include "lift/camera.h"
#include "lift/tracks.h"

namespace rotofold::lift {

// The same points in 3D on several frames.
struct Shapes {
  std::vector<int> frames;
  std::vector<int> points;
  Matrix positions;  // Rows 3t to 3t + 2 are frame t's x, y and z.

  int num_frames() const { return static_cast<int>(frames.size()); }
  int num_points() const { return static_cast<int>(points.size()); }
  View operator[](int t) { return positions.Rows(3 * t, 3); }
  ConstView operator[](int t) const { return positions.Rows(3 * t, 3); }
};

// A deforming object and the camera's view of it on each frame.
struct Reconstruction {
  Shapes shapes;  // In the object's own frame.
  std::vector<Pose> poses;
  Lens lens;
  int modes = 0;  // How many ways of deforming the method used.
  // Why the depths should not be trusted; empty if nothing speaks against them.
  std::string doubt;

  Reconstruction() = default;
  // With every point at the origin.
  Reconstruction(const Tracks& tracks, const Lens& lens);

  Vec2 Pixel(int t, int j) const {
    return lens.ToPixel(lens.Project(poses[t](PointOf(shapes[t], j))));
  }
};

// In perspective, the camera is at the origin and the units are the object's. Otherwise x and y
// are the image's own, and z is in the same units, from the middle of the object.
Shapes InCameraFrame(const Reconstruction& reconstruction);

// The root mean square distance, in pixels, from the seen points to their reconstructions.
double ReprojectionError(const Reconstruction& reconstruction, const Tracks& tracks);

// The root mean square angle, in radians, between the lines of sight to the object and their mean.
double ViewSpread(const Reconstruction& reconstruction);

// Whether the shapes are far deeper than they are wide. A fit ends so when the motion leaves depth
// free: a vast depth that barely turns explains any small movement.
bool RunsAwayInDepth(const Reconstruction& reconstruction);

// The tracks as they are, with no depth and a doubt that says so. `filled` is their positions
// without gaps.
Reconstruction Flat(const Tracks& tracks, const Matrix& filled, const Lens& lens);

}  // namespace rotofold::lift
