#pragma once

#include "project/document.h"

namespace rotofold {

// Calls `visit` with the keys of each animated value: outlines, transforms and numbers.
void ForEachKeyList(auto& project, const auto& visit) {
  for (auto& layer : project.layers) {
    visit(layer.transform.keys);
    visit(layer.opacity.keys);
  }
  for (auto& shape : project.shapes) {
    visit(shape.keys);
    visit(shape.transform.keys);
    for (auto* number : {&shape.opacity, &shape.value, &shape.feather, &shape.width}) {
      visit(number->keys);
    }
  }
}

// For a project without solutions. Throws Error if the offset is absurd.
void ShiftFrames(Project& project, int offset);

}  // namespace rotofold
