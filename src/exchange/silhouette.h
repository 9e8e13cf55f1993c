#pragma once

#include <array>
#include <string_view>

#include "base/geometry.h"

// What reading and writing Silhouette's .fxs have in common.

namespace rotofold::silhouette {

// In the order of BlendMode and of Interpolation. Silhouette has no key like Nuke's smooth one.
inline constexpr std::array<std::string_view, 5> kModes = {"Add", "Subtract", "Inside", "Max",
                                                           "Difference"};
inline constexpr std::array<std::string_view, 4> kInterpolations = {"linear", "hold", "",
                                                                    "catmullrom"};

// Where each element of a Homography lies in a 4x4 matrix that multiplies row vectors.
inline constexpr std::array<int, 9> kMatrixIndex = {0, 4, 12, 1, 5, 13, 3, 7, 15};

// Silhouette measures both axes from the centre, in image heights.
inline Homography ToPixels(Size size, double pixel_aspect) {
  return Homography::Translation({size.width / 2.0, size.height / 2.0}) *
         Homography::Scaling({size.height / pixel_aspect, 1.0 * size.height});
}

}  // namespace rotofold::silhouette
