#pragma once

#include <vector>

#include "base/error.h"
#include "lift/matrix.h"

namespace rotofold::lift {

// A matrix is too near to singular, which tracks that leave the shape free bring about.
class Degenerate : public Error {
 public:
  Degenerate() : Error("the tracks are degenerate: no shape can be fitted to them") {}
};

// Inverts a symmetric positive definite matrix in place. Throws Degenerate if it is not one.
void Invert(View a);
Matrix Inverse(ConstView a);

// Values in falling order, with one unit vector for each in the rows of `vectors`.
struct Spectrum {
  std::vector<double> values;
  Matrix vectors;
};

Spectrum SymmetricEigen(ConstView a);

// The `count` largest singular values and their right vectors, or as many as `a` has. It takes
// time in proportion to the size of `a`, by subspace iteration.
Spectrum LeadingSingular(ConstView a, int count);

// Orthonormal rows that span those of `a`, which is no taller than it is wide.
Matrix OrthonormalRows(Matrix a);

}  // namespace rotofold::lift
