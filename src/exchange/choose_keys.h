#pragma once

#include <functional>
#include <span>
#include <vector>

#include "spline/animation.h"

// Choosing few keys among samples that are numbered from 0, one for each frame.

namespace rotofold {

// Whether the straight line from sample `a` to sample `b` is near enough at `sample`. With a == b,
// whether holding that value is.
using NearLine = std::function<bool(int sample, int a, int b)>;

// The `required` samples, of which there is at least one, and as few others as linear keys need:
// each stretch reaches as far as it can.
std::vector<int> ChooseLinearKeys(int count, std::span<const int> required, const NearLine& near);

// A shape on consecutive frames.
struct Samples {
  Topology topology;
  std::vector<Outline> own;          // In the space that it will be keyed in.
  std::vector<Homography> to_image;  // From that space.
};

// How far an outline may stray in the image.
struct Tolerance {
  double pixels = 1;
  double stroke_width = 0;  // The greatest, which the outline's widths multiply.
};

// Keys whose frames are sample numbers.
std::vector<ShapeKey> KeyLinearly(const Samples& samples, std::span<const int> required,
                                  Tolerance tolerance);
// The same with Nuke's cubic keys. `required` includes the first and last key.
std::vector<ShapeKey> KeySmoothly(const Samples& samples, std::span<const int> required,
                                  Tolerance tolerance);

}  // namespace rotofold
