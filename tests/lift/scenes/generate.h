#pragma once

#include <filesystem>

#include "lift/reconstruction.h"

namespace rotofold::lift {

struct SceneOptions {
  int frames = 80;
  int points = 40;
  int modes = 2;
  double deformation = 0.15;  // Of the first mode, over the object's size. Later ones are smaller.
  double turn = 0.7;          // How far the object swings each way, in radians.
  double zoom = 0;            // The logarithm of how much it grows through the shot.
  double noise = 0;           // In pixels. The object is about 300 across.
  double missing = 0;
  bool perspective = false;
  unsigned seed = 1;
};

struct Scene {
  Tracks tracks;
  Lens lens;
  Shapes truth;  // In the camera's frame.
};

// A cloud of points that deforms smoothly, in space and in time, while it swings about.
Scene GenerateScene(const SceneOptions& options);

// A folder with tracks, truth.csv and perhaps intrinsics.csv.
Scene LoadScene(const std::filesystem::path& folder, const char* tracks = "tracks.csv");

// Hides that share of the positions at random, and forgets them.
Tracks HideAtRandom(Tracks tracks, double share, unsigned seed);

}  // namespace rotofold::lift
