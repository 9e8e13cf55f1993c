#include "matte/loops.h"

#include <random>

#include "base/error.h"

namespace rotofold {
namespace {

constexpr int kMaxCrossings = 2'000'000;
constexpr int kNone = -1;

// One of the two passes of the contour through a crossing.
struct Pass {
  int edge;
  double t;
  int crossing;
  int winding_change;  // On both sides of the contour, as it goes through.
};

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

// In order along the contour.
std::vector<Pass> FindPasses(const Contour& contour) {
  struct Extent {
    double left, right, top, bottom;
    int edge;
  };
  const int count = static_cast<int>(contour.size());
  const auto start = [&](int edge) { return contour[edge].position; };
  const auto end = [&](int edge) { return contour[edge + 1 < count ? edge + 1 : 0].position; };
  std::vector<Extent> extents(count);
  for (int i = 0; i < count; ++i) {
    const Vec2 a = start(i);
    const Vec2 b = end(i);
    extents[i] = {std::min(a.x, b.x), std::max(a.x, b.x), std::min(a.y, b.y), std::max(a.y, b.y),
                  i};
  }
  std::ranges::sort(extents, {}, &Extent::left);

  std::vector<Pass> passes;
  for (auto one = extents.begin(); one != extents.end(); ++one) {
    for (auto other = one + 1; other != extents.end() && other->left <= one->right; ++other) {
      const int i = one->edge;
      const int j = other->edge;
      if (other->top > one->bottom || other->bottom < one->top || std::abs(i - j) == 1 ||
          std::abs(i - j) == count - 1) {
        continue;
      }
      const auto side = [&](int edge, Vec2 p) {
        return Cross(end(edge) - start(edge), p - start(edge));
      };
      const std::array sides = {side(j, start(i)), side(j, end(i)), side(i, start(j)),
                                side(i, end(j))};
      if ((sides[0] > 0) == (sides[1] > 0) || (sides[2] > 0) == (sides[3] > 0)) continue;
      const int crossing = static_cast<int>(passes.size() / 2);
      if (crossing == kMaxCrossings) {
        throw Error("an outline crosses itself more than {} times", kMaxCrossings);
      }
      const int change = sides[1] > 0 ? 1 : -1;
      passes.push_back({i, sides[0] / (sides[0] - sides[1]), crossing, change});
      passes.push_back({j, sides[2] / (sides[2] - sides[3]), crossing, -change});
    }
  }
  std::ranges::sort(passes, {}, [](const Pass& pass) { return std::pair(pass.edge, pass.t); });
  return passes;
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

}  // namespace

std::vector<Contour> BoundaryLoops(Contour contour) {
  if (contour.size() < 3) return {};
  Perturb(contour);
  const std::vector<Pass> passes = FindPasses(contour);
  // The winding number on the left is one less, so the boundary is where this is 1 or 0.
  int winding = FirstWinding(contour, passes);
  std::vector<Contour> loops;
  if (passes.empty()) {
    if (winding == 0) std::ranges::reverse(contour);
    loops.push_back(std::move(contour));
    return loops;
  }

  std::vector<Arc> arcs;
  std::vector<int> leaving(passes.size() / 2, kNone);
  for (size_t i = 0; i < passes.size(); ++i) {
    winding += passes[i].winding_change;
    if (winding != 0 && winding != 1) continue;
    const Pass& next = passes[(i + 1) % passes.size()];
    Contour points = Between(contour, passes[i], next, i + 1 == passes.size());
    if (winding == 0) std::ranges::reverse(points);
    const int start = (winding == 1 ? passes[i] : next).crossing;
    arcs.push_back({std::move(points), (winding == 1 ? next : passes[i]).crossing, leaving[start]});
    leaving[start] = static_cast<int>(arcs.size()) - 1;
  }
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

}  // namespace rotofold
