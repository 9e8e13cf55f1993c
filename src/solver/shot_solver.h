#pragma once

#include <span>
#include <vector>

#include "base/frame_range.h"
#include "solver/span_state.h"

namespace rotofold {

// A frame whose controls, in image space, are given: a key, or a frame that the artist has locked.
struct Anchor {
  int frame = 0;
  std::vector<Vec2> controls;
  int key = -1;  // Its index among the manifold's keys, if it is one.
};

// Turns observations into a spline on every frame of a span:
//
//   spline(t) = pose(t) applied to (F(latent(t)) + deformation(t))
//
// where F is the manifold. Time and memory are linear in the span's length.
class ShotSolver {
 public:
  struct Options {
    MotionModel motion = MotionModel::kSimilarity;
    bool use_manifold = true;
    bool use_deformation = true;  // Without it this is Roto++.
  };

  // There is at least one anchor, and they lie in `frames`, in rising order. Until Fit is called,
  // the frames between them are interpolated.
  ShotSolver(const Topology& topology, const ShapeManifold& manifold, FrameRange frames,
             std::span<const Anchor> anchors, const Options& options);

  // Replaces any earlier observations. Those on anchors or outside the span are ignored. A second
  // call refines the deformation alone, for evidence that has been matched to the first result.
  void Fit(std::span<const Observation> observations);

  // In image space.
  std::vector<Vec2> Controls(int frame) const { return State(frame).Controls(); }

 private:
  const FrameState& State(int frame) const { return span_.frames[frame - frames_.first]; }

  FrameRange frames_;
  bool use_deformation_;
  int first_key_ = 0;
  bool fitted_ = false;
  SpanState span_;
};

}  // namespace rotofold
