#pragma once

#include <string>

#include "manifold/sample_keys.h"
#include "project/document.h"

namespace rotofold {

// An HD project without footage, whose Bezier shapes have keys spread evenly over `frames`.
inline Project SampleProject(int shapes, int points, int keys, FrameRange frames) {
  Project project = {.size = Size{1920, 1080}, .frames = frames};
  for (int id = 1; id <= shapes; ++id) {
    Shape shape = {.id = id, .name = "shape " + std::to_string(id)};
    shape.topology.num_points = points;
    const KeyControls controls = SampleKeys({keys, points, unsigned(id)});
    for (int key = 0; key < keys; ++key) {
      const int frame = frames.first + key * (frames.size() - 1) / std::max(keys - 1, 1);
      shape.keys.push_back({frame, {controls[key]}});
    }
    project.shapes.push_back(std::move(shape));
  }
  return project;
}

}  // namespace rotofold
