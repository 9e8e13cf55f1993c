#pragma once

#include <span>
#include <vector>

#include "base/geometry.h"
#include "compute/device.h"
#include "manifold/shape_manifold.h"

namespace rotofold {

// Where a shape is on one frame.
struct Placement {
  Similarity pose;
  Vec2 latent;
};

// One shape through a shot.
struct ShapePath {
  const ShapeManifold* manifold = nullptr;
  std::span<const Placement> frames;
};

// pose(Generate(latent)) for every frame of every path, in one launch: x, y for each control, frame
// after frame and path after path. In float, within 0.01 px of double at 4K.
std::vector<float> GenerateSplines(std::span<const ShapePath> paths, DeviceChoice device);
std::vector<float> GenerateSplines(std::span<const ShapePath> paths, Device& device);

// The variance at the centre of each cell of a grid over `box`, row by row from box.min.
std::vector<float> VarianceMap(const ShapeManifold& manifold, const Box& box, Size size,
                               DeviceChoice device);
std::vector<float> VarianceMap(const ShapeManifold& manifold, const Box& box, Size size,
                               Device& device);

}  // namespace rotofold
