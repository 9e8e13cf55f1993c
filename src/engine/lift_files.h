#pragma once

#include <filesystem>

#include "lift/reconstruction.h"

// The files that a lift gives, beside those of lift/csv.h and lift/model_file.h.

namespace rotofold {

// glTF 2.0, binary if the extension is .glb: the object as a mesh with animated morph targets, and
// the moving camera. Frame n is at n / frame_rate seconds, or later if any frame is negative.
// `image` is the footage's size, or empty if that is not known.
void WriteGltf(const lift::Reconstruction& reconstruction, double frame_rate, Size image,
               const std::filesystem::path& path);

// A sheet of several frames, each from the camera, from the side and from above.
void PlotLift(const lift::Reconstruction& reconstruction, const std::filesystem::path& path);

}  // namespace rotofold
