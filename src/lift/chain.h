#pragma once

#include "lift/matrix.h"

namespace rotofold::lift {

// A Gaussian over one vector of `size` values for each frame, in which only neighbouring frames are
// coupled. Each row of the matrices holds one frame's block.
struct Chain {
  // `sides` independent chains share the precision. Without `coupled`, frames are independent.
  Chain(int frames, int size, int sides, bool coupled);

  View Diagonal(int t) { return diagonal.Rows(t, 1).Reshaped(size, size); }
  View Lower(int t) { return lower.Rows(t, 1).Reshaped(size, size); }
  View Vectors(int t) { return vectors.Rows(t, 1).Reshaped(vectors.cols() / size, size); }

  // Turns the information form into moments, in place and in time linear in the frames. This is
  // what a Kalman filter and smoother compute.
  void Solve();

  int size;
  Matrix diagonal;  // The precision's block (t, t); once solved, the covariance's.
  Matrix lower;     // Likewise block (t + 1, t). No rows if the frames are independent.
  Matrix vectors;   // The precision times the mean; once solved, the mean.
};

// The precision of a stationary, reversible first-order process: the blocks for the first and last
// frames, for the others, and between neighbours.
struct MarkovPrior {
  Matrix end;
  Matrix inner;
  Matrix coupling;
};

// The process with these second moments of its state and of its step from one frame to the next.
// Each direction gets its own persistence, so slow motion is smoothed and noise is not; frames in
// no order come out independent. `pooling`, from 0 to 1, draws the persistences towards a shared
// one, for a state with too many directions to learn each from one shot.
MarkovPrior FitMarkovPrior(const Matrix& state, const Matrix& step, double pooling);

// The mean of d' d over the differences d between rows that lie `lag` apart.
Matrix StepMoment(ConstView rows, int lag);

// What uncertainty adds to a step's moment: twice `covariance`, less `cross` and its transpose.
void AddStepCovariance(View step, const Matrix& covariance, const Matrix& cross);

}  // namespace rotofold::lift
