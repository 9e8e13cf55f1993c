#include "matte/loops.h"

#include <random>

#include "matte/crossings.h"

namespace rotofold {
namespace {

constexpr int kNone = -1;

// Moves each point by far less than can be seen, the same way every time, so that no edges overlap
// or meet at a corner and every crossing is a plain one.
void Perturb(Contour& contour) {
  constexpr double kPerturbation = 1e-6 / std::minstd_rand::max();
  std::minstd_rand random;
  for (ContourPoint& point : contour) {
    point.position.x += kPerturbation * static_cast<double>(random());
    point.position.y += kPerturbation * static_cast<double>(random());
  }
}

// The winding number on the right of the contour at its first point. It is known at the leftmost
// point, which has nothing but the outside beyond it.
int FirstWinding(const Contour& contour, const std::vector<Pass>& passes) {
  const int count = static_cast<int>(contour.size());
  const auto leftmost = static_cast<int>(
      std::ranges::min_element(contour, {}, [](const auto& p) { return p.position.x; }) -
      contour.begin());
  const Vec2 corner = contour[leftmost].position;
  const bool clockwise = Cross(corner - contour[(leftmost + count - 1) % count].position,
                               contour[(leftmost + 1) % count].position - corner) > 0;
  int winding = clockwise ? 1 : 0;
  for (const Pass& pass : passes) winding -= pass.edge < leftmost ? pass.winding_change : 0;
  return winding;
}

// The contour from one pass to the next. `wraps` if it goes through the contour's first point.
Contour Between(const Contour& contour, const Pass& from, const Pass& to, bool wraps) {
  const int count = static_cast<int>(contour.size());
  const auto at = [&](const Pass& pass) {
    return Lerp(contour[pass.edge], contour[(pass.edge + 1) % count], pass.t);
  };
  Contour points = {at(from)};
  for (int i = from.edge + 1; i <= to.edge + (wraps ? count : 0); ++i) {
    points.push_back(contour[i % count]);
  }
  points.push_back(at(to));
  return points;
}

// A stretch of the boundary between two crossings.
struct Arc {
  Contour points;
  int end_crossing;
  int next_from_start;  // Another arc that leaves the same crossing.
};

// The winding number on the left is one less than that on the right, so the boundary is where the
// latter is 1, or 0 if the area that the contour winds round anticlockwise counts too.
std::vector<Contour> JoinArcs(const Contour& contour, const std::vector<Pass>& passes,
                              bool either_way) {
  int winding = FirstWinding(contour, passes);
  std::vector<Arc> arcs;
  std::vector<int> leaving(passes.size() / 2, kNone);
  for (size_t i = 0; i < passes.size(); ++i) {
    winding += passes[i].winding_change;
    if (winding != 1 && !(winding == 0 && either_way)) continue;
    const Pass& next = passes[(i + 1) % passes.size()];
    Contour points = Between(contour, passes[i], next, i + 1 == passes.size());
    if (winding == 0) std::ranges::reverse(points);
    const int start = (winding == 1 ? passes[i] : next).crossing;
    arcs.push_back({std::move(points), (winding == 1 ? next : passes[i]).crossing, leaving[start]});
    leaving[start] = static_cast<int>(arcs.size()) - 1;
  }
  std::vector<Contour> loops;
  // As many arcs leave each crossing as reach it, so a walk can only end where it began.
  for (int start = 0; start < std::ssize(leaving); ++start) {
    Contour loop;
    for (int crossing = start; leaving[crossing] != kNone;) {
      const Arc& arc = arcs[leaving[crossing]];
      loop.insert(loop.end(), arc.points.begin(), arc.points.end());
      leaving[crossing] = arc.next_from_start;
      crossing = arc.end_crossing;
    }
    if (!loop.empty()) loops.push_back(std::move(loop));
  }
  return loops;
}

}  // namespace

std::vector<Contour> BoundaryLoops(Contour contour) {
  if (contour.size() < 3) return {};
  Perturb(contour);
  const std::vector<Pass> passes = FindPasses(contour);
  if (!passes.empty()) return JoinArcs(contour, passes, true);
  if (FirstWinding(contour, passes) == 0) std::ranges::reverse(contour);
  std::vector<Contour> loops;
  loops.push_back(std::move(contour));
  return loops;
}

std::optional<std::vector<Contour>> ClockwiseLoops(Contour contour) {
  if (contour.size() < 3) return std::vector<Contour>();
  Perturb(contour);
  const std::vector<Pass> passes = FindPasses(contour);
  if (passes.empty() && FirstWinding(contour, passes) == 1) return std::nullopt;
  return JoinArcs(contour, passes, false);
}

}  // namespace rotofold
