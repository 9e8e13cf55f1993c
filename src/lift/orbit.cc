#include "lift/orbit.h"

#include <algorithm>

#include "base/quantile.h"

namespace rotofold::lift {

OrbitScene::OrbitScene(const Reconstruction& reconstruction)
    : shapes_(InCameraFrame(reconstruction)), triangles_(Triangulate(reconstruction)) {
  CenterRows(shapes_.positions);
  std::vector<double> reaches(shapes_.num_frames());
  for (int t = 0; t < shapes_.num_frames(); ++t) {
    for (int j = 0; j < shapes_.num_points(); ++j) {
      reaches[t] = std::max(reaches[t], Length(PointOf(shapes_[t], j)));
    }
  }
  // One wild frame should not shrink the rest.
  const double reach = Quantile(std::move(reaches), 0.9);
  if (reach > 0) Scale(shapes_.positions, 1 / reach);
}

OrbitPicture OrbitScene::Picture(int t, Orbit orbit) const {
  const Mat3 turn = RotationFromVector({orbit.pitch, 0, 0}) * RotationFromVector({0, orbit.yaw, 0});
  const auto flat = [](Vec3 p) { return Vec2{p.x, p.y}; };
  OrbitPicture picture{.to_camera = flat(turn * Vec3{0, 0, -1})};
  for (int j = 0; j < shapes_.num_points(); ++j) {
    picture.points.push_back(turn * PointOf(shapes_[t], j));
  }
  for (const Triangle& triangle : triangles_) {
    const Vec3 a = picture.points[triangle[0]];
    const Vec3 b = picture.points[triangle[1]];
    const Vec3 c = picture.points[triangle[2]];
    picture.facets.push_back({{flat(a), flat(b), flat(c)},
                              std::abs(Normalized(Cross(b - a, c - a)).z),
                              (a.z + b.z + c.z) / 3});
  }
  std::ranges::sort(picture.facets, std::greater(), &Facet::depth);
  return picture;
}

}  // namespace rotofold::lift
