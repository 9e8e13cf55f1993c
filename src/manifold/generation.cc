#include "manifold/generation.h"

namespace rotofold {

std::vector<float> GenerateSplines(std::span<const ShapePath> paths, DeviceChoice) {
  std::vector<float> result;
  for (const ShapePath& path : paths) {
    for (const Placement& frame : path.frames) {
      for (const Vec2 p : path.manifold->Generate(frame.latent)) {
        result.push_back(frame.pose(p).x);
        result.push_back(frame.pose(p).y);
      }
    }
  }
  return result;
}

std::vector<float> VarianceMap(const ShapeManifold& manifold, const Box& box, Size size,
                               DeviceChoice) {
  std::vector<float> result;
  const Vec2 cell = {box.Extent().x / size.width, box.Extent().y / size.height};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      result.push_back(manifold.Variance(box.min + Vec2{(x + 0.5) * cell.x, (y + 0.5) * cell.y}));
    }
  }
  return result;
}

}  // namespace rotofold
