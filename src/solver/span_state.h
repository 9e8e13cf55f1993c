#pragma once

#include <vector>

#include "manifold/shape_manifold.h"
#include "solver/observation.h"
#include "solver/pose.h"

// What the shot solver's stages share. A frame's controls are pose(F(latent) + deformation).

namespace rotofold {

// An observation with its place resolved to controls.
struct Constraint {
  Stencil stencil;
  Vec2 target;
  Information information;
};

struct FrameState {
  Pose pose;
  Vec2 latent;
  std::vector<Vec2> generated;    // F(latent).
  std::vector<Vec2> deformation;  // In the manifold's units, where the shape's RMS radius is 1.
  // The deformation to expect without evidence: what F misses on the anchors, interpolated.
  std::vector<Vec2> resting;
  bool anchored = false;
  std::vector<Constraint> constraints;

  std::vector<Vec2> Controls() const;
  double Radius() const { return std::exp(pose.values[Pose::kLogScale]); }
};

struct SpanState {
  Topology topology;
  ShapeManifold manifold;
  bool use_manifold = true;  // Without it, every latent point stays where it is.
  MotionModel motion = MotionModel::kSimilarity;
  std::vector<FrameState> frames;

  // Brings each frame's F(latent) up to date.
  void Regenerate();
};

// Starts each observed frame at the pose and latent point that explain it best, searching the
// whole manifold: a repeating motion passes through shapes that were keyed far away.
void SearchPath(SpanState& span, int first_key);

// Refines poses and latent points by Levenberg-Marquardt, banded in time.
void FitPath(SpanState& span);

// One Gauss-Newton step on the deformations, with the poses and latent points held. With `refine`,
// the present deformation is trusted to say which observations are wild, and how fast each stretch
// of the curve changes.
void FitDeformation(SpanState& span, bool refine);

}  // namespace rotofold
