#pragma once

#include <string>
#include <vector>

#include "engine/shot.h"
#include "manifold/generation.h"
#include "project/document.h"

namespace rotofold {

// A shape's manifold as the artist sees it: a map, with the keys and the shot's path on it.
struct LatentMap {
  Shape shape;  // As it was when the map was made.
  KeyControls keys;
  ShapeManifold manifold;

  Box bounds;
  Size variance_size;
  std::vector<float> variance;  // Over `bounds`, from 0 on a key to 1 far from all.

  FrameRange frames;  // The shape's lifetime.
  std::vector<Placement> path;

  const Placement& At(int frame) const { return path[frame - frames.first]; }
  // False until two keys differ in more than their pose.
  bool CanScrub() const { return manifold.deviation() > 0; }
  // The nearest point that can be scrubbed to. Two keys span only a line.
  Vec2 Constrain(Vec2 latent) const;
};

// `previous` is the same shape's last map, or null. The new one is aligned to it.
LatentMap MakeLatentMap(const Project& project, const Shot& shot, const Shape& shape,
                        const LatentMap* previous, const std::string& device, Progress& progress);

}  // namespace rotofold
