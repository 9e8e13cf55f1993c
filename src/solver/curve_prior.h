#pragma once

#include "solver/skyline.h"
#include "spline/outline.h"

namespace rotofold {

// A Gaussian prior on moves of a shape's controls, as springs from each control to rest and to the
// next. A move is a vector of x and y for each control in turn, in RMS radii of the shape.
class CurvePrior {
 public:
  // A process of unit variance along `shape`, whose correlation dies away exponentially.
  CurvePrior(const Topology& topology, std::span<const Vec2> shape);

  // The prior under which these moves are typical, stretch by stretch: stiff where they keep the
  // curve's detail, and loose where they do not.
  CurvePrior FittedTo(std::span<const std::vector<double>> moves) const;
  CurvePrior Scaled(double information) const;

  void AddTo(SkylineMatrix& matrix, double weight) const;
  void MultiplyAdd(double weight, std::span<const double> x, std::span<double> product) const;

 private:
  struct Link {
    int a;
    int b;
    double stiffness;
  };

  std::vector<double> to_rest_;
  std::vector<Link> links_;
};

}  // namespace rotofold
