#pragma once

#include <vector>

#include "lift/camera.h"

// Weak-perspective cameras from complete images: rows 2t and 2t + 1 are frame t's x and y, centred.

namespace rotofold::lift {

// The images as blends of a few patterns over the points.
struct Factorization {
  // Keeps at most `max_rank` patterns, and none that is only the rounding of the input.
  Factorization(ConstView images, int max_rank);

  int rank() const { return patterns.rows(); }

  Matrix patterns;                // Orthonormal rows, the strongest first.
  Matrix weights;                 // images = weights * patterns, but for what was dropped.
  std::vector<double> strengths;  // The singular values.
  double weakest = 0;             // The first singular value dropped, or else the last kept.
};

// Tomasi and Kanade's cameras for a rigid object. The rank is at least 3.
std::vector<Pose> RigidPoses(const Factorization& factorization);

// Cameras for a deforming object: the three blends of the leading weights that come nearest to
// giving every frame two orthogonal rows of equal length. The search has local minima, so it starts
// from many places with few patterns, and carries the best up to more. The mean scale is 1.
std::vector<Pose> DeformingPoses(const Factorization& factorization);

// The one shape whose views come nearest to `images`, which may also be a Factorization's weights.
Matrix RigidShape(ConstView images, const std::vector<Pose>& poses);

}  // namespace rotofold::lift
