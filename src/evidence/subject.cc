#include "evidence/subject.h"

#include "base/quantile.h"
#include "manifold/similarity.h"

namespace rotofold {
namespace {

constexpr int kGridSide = 32;
constexpr double kSubjectShare = 0.05;  // Of the seeds, the least that the subject should hold.
constexpr double kLeastMiss = 1;        // Working pixels.
constexpr double kMargin = 2;           // How many times further the rim must have missed.

// The mean distance by which a line has drifted as a whole. Redrawing its details adds little.
double Drift(const Polyline& line, const Polyline& from) {
  const Similarity back = FitSimilarity(line.points, from.points);
  double sum = 0;
  for (const Vec2 point : line.points) sum += Length(back(point) - point);
  return sum / line.size();
}

}  // namespace

Polyline SeedsInside(const Polyline& key) {
  const Box box = BoundingBox(key.points);
  const Vec2 cell = box.Extent() / kGridSide;
  Polyline seeds;
  for (int row = 0; row < kGridSide; ++row) {
    for (int column = 0; column < kGridSide; ++column) {
      const Vec2 point = box.min + Vec2{(column + 0.5) * cell.x, (row + 0.5) * cell.y};
      if (Encloses(key, point)) seeds.points.push_back(point);
    }
  }
  return seeds;
}

std::optional<Path> FollowSubject(const Path& rim, const Path& seeds, const Polyline& to,
                                  bool backward) {
  const int last = static_cast<int>(rim.size()) - 1;
  const int start = backward ? last : 0;
  const int end = last - start;
  if (seeds[start].empty()) return std::nullopt;
  const Similarity step = FitSimilarity(rim[start].points, to.points);
  const auto progress = [&](int t) { return 1.0 * std::abs(t - start) / last; };
  const auto steady = [&](Vec2 point, int t) { return Lerp(point, step(point), progress(t)); };
  const auto stray = [&](int seed, int t) {
    return seeds[t][seed] - steady(seeds[start][seed], t);
  };

  std::vector<double> misses(seeds[start].size());
  for (int seed = 0; seed < std::ssize(misses); ++seed) misses[seed] = Length(stray(seed, end));
  const double usual = Quantile(misses, kSubjectShare) + kLeastMiss;
  if (!(Drift(rim[end], to) > kMargin * usual)) return std::nullopt;

  // Only the subject's travel is taken: its limbs and bending would pass for turning.
  std::vector<Vec2> sway(rim.size());
  double total = 0;
  for (int seed = 0; seed < std::ssize(misses); ++seed) {
    const double weight = std::exp(-std::pow(misses[seed] / usual, 2));
    total += weight;
    for (int t = 0; t <= last; ++t)
      sway[t] += weight * (stray(seed, t) - progress(t) * stray(seed, end));
  }
  Path path(rim.size(), rim[start]);
  for (int t = 0; t <= last; ++t) {
    for (Vec2& point : path[t].points) point = steady(point, t) + sway[t] / total;
  }
  return path;
}

}  // namespace rotofold
