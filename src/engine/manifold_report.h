#pragma once

#include <string>
#include <vector>

#include "manifold/shape_manifold.h"
#include "plate/image.h"
#include "project/document.h"

// What `rotofold manifold` writes. There is one manifold for each of the project's shapes, in
// order.

namespace rotofold {

// On the keys as they lie in the image, as a solve does.
std::vector<ShapeManifold> TrainManifolds(const Project& project, DeviceChoice device,
                                          Progress& progress);

// docs/manifold.md has the fields.
std::string ManifoldsAsJson(const Project& project, std::span<const ShapeManifold> manifolds);

inline constexpr int kMaxPlottedShapes = 12;

// A map of the latent plane for each of the first kMaxPlottedShapes shapes, side by side.
Image PlotManifolds(const Project& project, std::span<const ShapeManifold> manifolds,
                    DeviceChoice device);

}  // namespace rotofold
