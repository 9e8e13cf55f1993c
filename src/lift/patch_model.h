#pragma once

#include <span>
#include <vector>

#include "lift/reconstruction.h"

namespace rotofold::lift {

// A point of a surface and its nearest neighbours, at rest.
struct Patch {
  std::vector<int> points;
  double radius = 0;  // The root mean square distance of its points from their middle.
  Matrix rest;        // From the middle, in radii, along the patch's own axes: z is its normal.

  // `shape`'s points, from their middle and in radii, turned to lie on `rest`. Also gives the turn.
  Matrix Aligned(ConstView shape, Mat3& turn) const;
};

// One patch round each point.
std::vector<Patch> MakePatches(ConstView shape);

// How a small piece of a surface deforms, the same for every piece. Once a patch is aligned to its
// rest shape, its displacement is a quadratic in the rest coordinates, with Gaussian coefficients,
// plus a little noise. Since it is local and free of scale, examples may be of any other surface of
// similar stuff, with any points.
class PatchModel {
 public:
  // The first frame of `examples` is the rest shape. Throws Error if there are no others.
  explicit PatchModel(const Shapes& examples);

  // Of patch.Aligned() less patch.rest, as one row. Moving or turning the patch costs nothing.
  Matrix Precision(const Patch& patch) const;

 private:
  Matrix covariance_;  // Of the coefficients: those for x, then y, then z.
  double along_ = 0;   // The variance of the rest, in the surface,
  double across_ = 0;  // and across it.
};

// `shape`, followed by random bends of it that do not stretch it, as paper and most cloth do not.
Shapes BentExamples(ConstView shape);

}  // namespace rotofold::lift
