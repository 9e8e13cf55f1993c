#pragma once

#include "solver/span_state.h"

// What the search for a span's poses and latent points shares with their refinement.

namespace rotofold {

// How pose and manifold alone are held to a frame's observations: no tighter than they can fit.
class Misfit {
 public:
  Misfit(const SpanState& span, const FrameState& frame)
      : variance_(std::pow(frame.Radius() * (0.003 + kModelMiss * span.manifold.deviation()), 2)),
        sharing_(std::max(frame.constraints.size() / kIndependentPlaces, 1.0F)) {}

  struct Term {
    double cost;
    double weight;  // On the constraint's information, for reweighted least squares.
  };

  Term operator()(const Constraint& constraint, Vec2 residual) const {
    const Information& information = constraint.information;
    const double discount = 1 / (1 + (information.xx + information.yy) * variance_ * sharing_);
    const double squared = discount * Dot(residual, information * residual);
    // Cauchy's loss, turning at three standard deviations.
    const double turn = 9 / sharing_;
    return {turn * std::log1p(squared / turn), discount / (1 + squared / turn)};
  }

 private:
  // What the manifold misses is smooth, so a frame's many observations count as this many places.
  static constexpr float kIndependentPlaces = 24;
  static constexpr float kModelMiss = 0.15;

  double variance_;
  double sharing_;
};

// The information on a latent point's step from one frame to the next.
inline double LatentStepInformation(const ShapeManifold& manifold) {
  constexpr float kStep = 0.3;  // In length scales of the kernel.
  return manifold.model().parameters.beta / (kStep * kStep);
}

}  // namespace rotofold
