#pragma once

#include <vector>

#include "lift/mesh.h"

namespace rotofold::lift {

// Where a viewer stands, relative to the shot's camera. Angles are in radians.
struct Orbit {
  double yaw = 0;    // To the right.
  double pitch = 0;  // Upward.
};

// A triangle as the viewer sees it.
struct Facet {
  std::array<Vec2, 3> corners;
  double light = 0;  // From 0, edge on, to 1, face on.
  double depth = 0;
};

// One frame, without perspective, about its middle and in units in which most of the object lies
// within 1 of it on every frame.
struct OrbitPicture {
  std::vector<Vec3> points;
  std::vector<Facet> facets;  // The furthest first.
  Vec2 to_camera;             // Where the unit vector towards the shot's camera falls.
};

// A reconstruction, ready to be drawn from any side.
class OrbitScene {
 public:
  explicit OrbitScene(const Reconstruction& reconstruction);

  const std::vector<int>& frames() const { return shapes_.frames; }
  // `t` is an index into frames().
  OrbitPicture Picture(int t, Orbit orbit) const;

 private:
  Shapes shapes_;
  std::vector<Triangle> triangles_;
};

}  // namespace rotofold::lift
