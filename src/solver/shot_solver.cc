#include "solver/shot_solver.h"

#include <algorithm>

#include "solver/untangle.h"

namespace rotofold {
namespace {

FrameState AnchorState(const ShapeManifold& manifold, const Anchor& anchor, double near_angle) {
  const Embedding embedding =
      anchor.key >= 0 ? manifold.keys()[anchor.key] : manifold.Embed(anchor.controls);
  FrameState state{.pose = Pose::From(embedding.pose, near_angle),
                   .latent = embedding.latent,
                   .generated = manifold.Generate(embedding.latent),
                   .resting = embedding.shape,
                   .anchored = true};
  for (size_t i = 0; i < state.resting.size(); ++i) state.resting[i] -= state.generated[i];
  state.deformation = state.resting;
  return state;
}

FrameState Between(const FrameState& a, const FrameState& b, double t) {
  FrameState state{.latent = Lerp(a.latent, b.latent, t)};
  for (int i = 0; i < Pose::kCount; ++i) {
    state.pose.values[i] = std::lerp(a.pose.values[i], b.pose.values[i], t);
  }
  for (size_t i = 0; i < a.resting.size(); ++i) {
    state.generated.push_back(Lerp(a.generated[i], b.generated[i], t));
    state.resting.push_back(Lerp(a.resting[i], b.resting[i], t));
  }
  state.deformation = state.resting;
  return state;
}

bool IsUsable(const Observation& observation, const Topology& topology) {
  const Information& information = observation.information;
  return observation.place.segment >= 0 && observation.place.segment < topology.NumSegments() &&
         information.xx + information.yy > 0 &&
         std::isfinite(observation.target.x + observation.target.y + observation.place.t +
                       information.xx + information.xy + information.yy);
}

bool IsMeantToCross(const SpanState& span) {
  // Of the shape's size. A smaller loop is a slip of the hand.
  constexpr double kLeastLoop = 0.03;
  return std::ranges::any_of(span.frames, [&](const FrameState& frame) {
    return frame.anchored && LargestLoop(span.topology, frame.Controls()) > kLeastLoop;
  });
}

// The points of a limb that is out of sight crowd together and, keeping some of its shape, knot.
void Untangle(SpanState& span) {
  for (FrameState& frame : span.frames) {
    if (frame.anchored) continue;
    std::vector<Vec2> shape = frame.generated;
    std::ranges::transform(shape, frame.deformation, shape.begin(), std::plus());
    const std::vector<Vec2> untangled = Untangled(span.topology, shape);
    for (size_t i = 0; i < shape.size(); ++i) frame.deformation[i] += untangled[i] - shape[i];
  }
}

}  // namespace

ShotSolver::ShotSolver(const Topology& topology, const ShapeManifold& manifold, FrameRange frames,
                       std::span<const Anchor> anchors, const Options& options)
    : frames_(frames),
      use_deformation_(options.use_deformation),
      first_key_(std::max(anchors.front().key, anchors.back().key)),
      span_{topology, manifold, options.use_manifold, options.motion} {
  FrameState previous = AnchorState(manifold, anchors.front(), 0);
  span_.frames.assign(anchors.front().frame - frames.first, Between(previous, previous, 0));
  span_.frames.push_back(previous);
  for (size_t i = 1; i < anchors.size(); ++i) {
    const FrameState next = AnchorState(manifold, anchors[i], previous.pose.values[Pose::kAngle]);
    const int steps = anchors[i].frame - anchors[i - 1].frame;
    for (int step = 1; step < steps; ++step) {
      span_.frames.push_back(Between(previous, next, static_cast<double>(step) / steps));
    }
    span_.frames.push_back(previous = next);
  }
  span_.frames.resize(frames.size(), Between(previous, previous, 0));
  if (use_deformation_) return;
  for (FrameState& frame : span_.frames) {
    std::ranges::fill(frame.resting, Vec2{});
    frame.deformation = frame.resting;
  }
}

void ShotSolver::Fit(std::span<const Observation> observations) {
  for (FrameState& frame : span_.frames) frame.constraints.clear();
  bool observed = false;
  for (const Observation& observation : observations) {
    if (!frames_.Contains(observation.frame) || !IsUsable(observation, span_.topology)) continue;
    FrameState& frame = span_.frames[observation.frame - frames_.first];
    if (frame.anchored) continue;
    frame.constraints.push_back({PositionStencil(span_.topology, observation.place),
                                 observation.target, observation.information});
    observed = true;
  }
  if (!observed) return;
  if (!fitted_) {
    SearchPath(span_, first_key_);
    FitPath(span_);
    if (use_deformation_) FitDeformation(span_, /*refine=*/false);
  }
  if (use_deformation_) {
    FitDeformation(span_, /*refine=*/true);
    if (!IsMeantToCross(span_)) Untangle(span_);
  }
  fitted_ = true;
}

}  // namespace rotofold
