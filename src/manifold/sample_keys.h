#pragma once

#include "manifold/shape_manifold.h"

namespace rotofold {

struct SampleKeysOptions {
  int keys = 16;
  int points = 32;  // Bezier points: three controls each.
  unsigned seed = 1;
  // Makes the shape change so sharply from key to key that its kernel matrix has a high rank.
  bool rough = false;
};

// Keys for benchmarks: a blob whose outline ripples with two hidden drivers as it crosses an HD
// frame, drawn with 0.3 px of jitter.
KeyControls SampleKeys(const SampleKeysOptions& options);

}  // namespace rotofold
