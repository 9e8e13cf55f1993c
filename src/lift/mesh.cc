#include "lift/mesh.h"

#include <algorithm>

#include "lift/neighbours.h"
#include "lift/shape_space.h"

namespace rotofold::lift {
namespace {

constexpr int kNeighbours = 24;
// Of the shape's radius. It breaks the ties between the two diagonals of a grid's cell.
constexpr double kJitter = 1e-6;

}  // namespace

std::vector<Triangle> Triangulate(const Reconstruction& reconstruction) {
  Matrix shape = LearnShapeSpace(reconstruction.shapes, 0, 1).basis;
  AddScaled(shape, kJitter * std::sqrt(SquaredNorm(shape) / shape.cols()),
            RandomMatrix(3, shape.cols(), 1));
  Vec3 sight;
  for (const Pose& pose : reconstruction.poses) sight += pose.rotation[2];

  std::vector<Triangle> triangles;
  for (const std::vector<int>& near : Neighbourhoods(shape, kNeighbours + 1)) {
    const auto offset = [&](int j) { return PointOf(shape, j) - PointOf(shape, near[0]); };
    for (const int b : near) {
      for (const int c : near) {
        if (b <= near[0] || c <= b) continue;
        const Vec3 u = offset(b);
        const Vec3 v = offset(c);
        const Vec3 normal = Cross(u, v);
        const Vec3 center =
            0.5 / Dot(normal, normal) * Cross(Dot(u, u) * v - Dot(v, v) * u, normal);
        const double radius = Length(center);
        // A larger sphere could hold a point that is no neighbour.
        if (!(2 * radius <= Length(offset(near.back())))) continue;
        const auto inside = [&](int j) {
          return j != near[0] && j != b && j != c && Length(offset(j) - center) < radius;
        };
        if (std::ranges::any_of(near, inside)) continue;
        triangles.push_back(Dot(normal, sight) < 0 ? Triangle{near[0], b, c}
                                                   : Triangle{near[0], c, b});
      }
    }
  }
  return triangles;
}

}  // namespace rotofold::lift
