#include <algorithm>
#include <numeric>

#include "solver/path_costs.h"

namespace rotofold {
namespace {

struct Placement {
  Similarity pose;
  double cost = 0;
};

// The pose that puts `generated` on a sample of the frame's targets, and how badly it then fits.
Placement Place(const SpanState& span, const FrameState& frame, std::span<const Vec2> generated) {
  constexpr size_t kSampled = 64;
  const size_t stride = frame.constraints.size() / kSampled + 1;
  const auto& v = frame.pose.values;
  const Similarity start = SimilarityOf(frame.pose);
  std::vector<Vec2> from;
  std::vector<Vec2> to;
  for (size_t i = 0; i < frame.constraints.size(); i += stride) {
    const Stencil& stencil = frame.constraints[i].stencil;
    from.push_back(start(stencil(generated) + stencil(frame.resting)));
    to.push_back(frame.constraints[i].target);
  }
  Similarity correction = FitSimilarity(from, to);
  if (span.motion == MotionModel::kTranslation || !(correction.Scale() > 1e-3)) {
    const Vec2 moved = std::reduce(to.begin(), to.end()) - std::reduce(from.begin(), from.end());
    correction = {.translation = moved / static_cast<double>(to.size())};
  }
  Placement placement{{correction.Linear(start.axis), correction({v[Pose::kX], v[Pose::kY]})}};
  const Misfit misfit(span, frame);
  for (size_t i = 0; i < from.size(); ++i) {
    placement.cost +=
        stride * misfit(frame.constraints[i * stride], to[i] - correction(from[i])).cost;
  }
  return placement;
}

}  // namespace

void SearchPath(SpanState& span, int first_key) {
  // State 0 is the frame's present latent point; the others are those of the keys nearest in time.
  constexpr int kMaxKeys = 32;
  const std::vector<Embedding>& all_keys = span.manifold.keys();
  const int num_keys = span.use_manifold ? std::min<int>(all_keys.size(), kMaxKeys) : 0;
  const std::span<const Embedding> keys(
      all_keys.data() + std::clamp<int>(first_key - num_keys / 2, 0, all_keys.size() - num_keys),
      num_keys);
  struct Node {
    Vec2 latent;
    Placement placement;
    int came_from = 0;
  };
  const double step_cost = LatentStepInformation(span.manifold);
  std::vector<std::vector<Node>> trellis;
  for (const FrameState& frame : span.frames) {
    std::vector<Node> nodes = {{frame.latent}};
    if (!frame.constraints.empty()) {
      nodes[0].placement = Place(span, frame, frame.generated);
      for (const Embedding& key : keys)
        nodes.push_back({key.latent, Place(span, frame, key.shape)});
    }
    for (Node& node : nodes) {
      if (trellis.empty()) break;
      // A jump stands for a glide over several frames, so it costs its length and not its square.
      const auto arriving = [&](const Node& from) {
        return from.placement.cost + std::sqrt(step_cost) * Length(node.latent - from.latent);
      };
      const auto best = std::ranges::min_element(trellis.back(), {}, arriving);
      node.came_from = static_cast<int>(best - trellis.back().begin());
      node.placement.cost += arriving(*best);
    }
    trellis.push_back(std::move(nodes));
  }

  const auto total = [](const Node& node) { return node.placement.cost; };
  auto state = std::ranges::min_element(trellis.back(), {}, total) - trellis.back().begin();
  std::vector<Similarity> poses(span.frames.size());
  for (int t = static_cast<int>(trellis.size()) - 1; t >= 0; --t) {
    const Node& node = trellis[t][state];
    FrameState& frame = span.frames[t];
    frame.latent = node.latent;
    poses[t] = frame.constraints.empty() ? SimilarityOf(frame.pose) : node.placement.pose;
    state = node.came_from;
  }
  // A tracked shape may turn many times between two anchors.
  double angle = span.frames[0].pose.values[Pose::kAngle];
  for (size_t t = 0; t < poses.size(); ++t) {
    span.frames[t].pose = Pose::From(poses[t], angle);
    angle = span.frames[t].pose.values[Pose::kAngle];
  }
  span.Regenerate();
}

}  // namespace rotofold
