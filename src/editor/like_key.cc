#include "editor/like_key.h"

#include "base/error.h"
#include "manifold/similarity.h"
#include "project/evaluate.h"

namespace rotofold {
namespace {

constexpr int kFewestToPlace = 3;

struct Match {
  Vec2 from, to;
};

// Fitted again and again to the better two thirds, so that points which have run off have no say.
Similarity FitToMost(std::vector<Match> matches) {
  constexpr int kRounds = 5;
  const size_t most =
      std::max(2 * matches.size() / 3, std::min<size_t>(matches.size(), kFewestToPlace));
  Similarity fit;
  for (int round = 0; round < kRounds; ++round) {
    std::vector<Vec2> from, to;
    for (const Match& match : std::span(matches).first(round == 0 ? matches.size() : most)) {
      from.push_back(match.from);
      to.push_back(match.to);
    }
    fit = FitSimilarity(from, to);
    std::ranges::sort(matches, {}, [&](const Match& m) { return Length(fit(m.from) - m.to); });
  }
  return fit;
}

}  // namespace

Outline ShapedLikeNearestKey(const Shape& shape, int frame, const PointSet& points) {
  const ShapeKey& key = *std::ranges::min_element(shape.keys, {}, [&](const ShapeKey& other) {
    return std::pair(other.frame == frame, std::abs(other.frame - frame));
  });
  if (key.frame == frame) throw Error("\"{}\" has no other key to take its shape from", shape.name);
  const Topology& topology = shape.topology;
  const Outline outline = OutlineAt(shape, frame);
  const bool by_all = topology.num_points - std::ssize(points) < kFewestToPlace;
  std::vector<Match> matches;
  for (int point = 0; point < topology.num_points; ++point) {
    if (!by_all && points.contains(point)) continue;
    const int control = PositionControl(topology, point);
    matches.push_back({key.value.controls[control], outline.controls[control]});
  }
  return CopyPoints(topology, outline, points,
                    Transformed(key.value, FitToMost(std::move(matches)).ToHomography()));
}

}  // namespace rotofold
