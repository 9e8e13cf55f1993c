#include "solver/untangle.h"

#include <algorithm>
#include <map>

#include "solver/control_chain.h"

namespace rotofold {
namespace {

// The first step, as a share of the shape's diagonal, and how each next one grows.
constexpr double kFirstStep = 7e-4;
constexpr double kGrowth = 1.01;
// A stretch shorter than this many steps is more straightened than pushed, or it would knot anew.
constexpr double kShortStretch = 20;
// Steps beyond the last crossing, so that the sides do not just touch.
constexpr int kClearingSteps = 2;
// Three strands that all cross each other hold fast. After this many steps, whole loops are drawn
// in.
constexpr int kPatience = 40;
constexpr int kMostSteps = 400;

// The corners of the polygon that stands for the curve. They crowd towards the spline's points,
// where handles that cross make the smallest curls.
std::vector<Stencil> Corners(const Topology& topology) {
  constexpr int kInSegment = 16;
  std::vector<Stencil> corners(topology.closed ? kInSegment * topology.NumSegments() : 0);
  for (int i = 0; i < std::ssize(corners); ++i) {
    const double t = 1.0 * (i % kInSegment) / kInSegment;
    corners[i] = PositionStencil(topology, {i / kInSegment, t * t * (3 - 2 * t)});
  }
  return corners;
}

class Polygon {
 public:
  // The sides from `first` to `last`, which may wrap round, are the shorter way from a crossing
  // back to it.
  struct Loop {
    int first;
    int last;
  };

  Polygon(std::span<const Stencil> corners, std::span<const Vec2> controls)
      : along_(corners.size() + 1), winding_changes_(corners.size()) {
    for (const Stencil& corner : corners) corners_.push_back(corner(controls));
    for (int i = 0; i < size(); ++i) along_[i + 1] = along_[i] + Length(Side(i));
    if (std::isfinite(along_.back())) FindLoops();
  }

  int size() const { return static_cast<int>(corners_.size()); }
  Vec2 Corner(int i) const { return corners_[i < size() ? i : i - size()]; }
  Vec2 Side(int i) const { return Corner(i + 1) - Corner(i); }
  const std::vector<Loop>& loops() const { return loops_; }

  // For each side: 1 if the area on its left is wound too often, -1 if that on its right is wound
  // too seldom, and 0 if it is not at fault.
  std::vector<int> Faults() const {
    std::map<int, double> lengths;
    for (int i = 0, winding = 0; i < size(); ++i)
      lengths[winding += winding_changes_[i]] += along_[i + 1] - along_[i];
    const auto length = [](const auto& entry) { return entry.second; };
    int excess = -std::ranges::max_element(lengths, {}, length)->first;
    std::vector<int> faults(size());
    for (int i = 0; i < size(); excess += winding_changes_[i++])
      faults[i] = std::clamp(2 * excess + winding_changes_[i], -1, 1);
    return faults;
  }

 private:
  // A sweep from left to right, so that only sides that overlap in x are compared.
  void FindLoops() {
    std::vector<std::pair<double, int>> lefts(size());
    for (int i = 0; i < size(); ++i) lefts[i] = {std::min(Corner(i).x, Corner(i + 1).x), i};
    // Neighbouring sides come in long sorted runs, which suit a merge sort.
    std::ranges::stable_sort(lefts, {}, &std::pair<double, int>::first);
    for (auto a = lefts.begin(); a != lefts.end(); ++a) {
      const double right = a->first + std::abs(Side(a->second).x);
      for (auto b = a + 1; b != lefts.end() && b->first <= right; ++b)
        Compare(std::min(a->second, b->second), std::max(a->second, b->second));
    }
  }

  void Compare(int i, int j) {
    // Of the squared perimeter. Sides along one line would cross or not by their rounding.
    constexpr double kParallel = 1e-15;
    if (j - i == 1 || j - i == size() - 1) return;
    const double turn = Cross(Side(i), Side(j));
    const auto holds_crossing = [&](int other) {
      const double t = Cross(Corner(j) - Corner(i), Side(other)) / turn;
      return t >= 0 && t < 1;
    };
    if (std::abs(turn) <= kParallel * along_.back() * along_.back() || !holds_crossing(i) ||
        !holds_crossing(j))
      return;
    winding_changes_[i] -= turn > 0 ? 1 : -1;
    winding_changes_[j] += turn > 0 ? 1 : -1;
    loops_.push_back(along_[j] - along_[i] < along_.back() / 2 ? Loop{i, j} : Loop{j, i + size()});
  }

  std::vector<Vec2> corners_;
  std::vector<double> along_;
  std::vector<int> winding_changes_;
  std::vector<Loop> loops_;
};

// Sums over the sides that have to move, each weighted by a control's hold on it.
struct Pull {
  double hold = 0;
  double length = 0;
  Vec2 inward;  // Into the area that is wound wrongly.
};

std::vector<Pull> Pulls(const Polygon& polygon, std::span<const Stencil> corners, size_t controls,
                        bool whole_loops) {
  const std::vector<int> faults = polygon.Faults();
  std::vector<bool> moves(faults.begin(), faults.end());
  for (const auto [first, last] : polygon.loops()) {
    for (int i = first; i <= last; i += whole_loops ? 1 : last - first)
      moves[i % polygon.size()] = true;
  }
  std::vector<Pull> pulls(controls);
  for (int i = 0; i < polygon.size(); ++i) {
    if (!moves[i]) continue;
    const Vec2 side = polygon.Side(i);
    for (const Stencil& end : {corners[i], corners[(i + 1) % polygon.size()]}) {
      for (int k = 0; k < 4; ++k) {
        Pull& pull = pulls[end.index[k]];
        pull.hold += end.weight[k];
        pull.length += end.weight[k] * Length(side);
        pull.inward += end.weight[k] * faults[i] * Vec2{-side.y, side.x};
      }
    }
  }
  return pulls;
}

std::vector<Vec2> Stepped(std::span<const Vec2> controls, std::span<const int> chain,
                          std::span<const Pull> pulls, double step) {
  std::vector<Vec2> moved(controls.begin(), controls.end());
  const size_t count = chain.size();
  for (size_t k = 0; k < count; ++k) {
    const Pull& pull = pulls[chain[k]];
    if (pull.hold == 0) continue;
    const Vec2 slack =
        Lerp(controls[chain[(k + count - 1) % count]], controls[chain[(k + 1) % count]], 0.5) -
        controls[chain[k]];
    const Vec2 straighten = std::min(0.5, step / Length(slack)) * slack;
    const Vec2 push = step / (pull.length + kShortStretch * step) * pull.inward;
    moved[chain[k]] += std::min(pull.hold, 1.0) * (straighten + push);
  }
  return moved;
}

}  // namespace

double LargestLoop(const Topology& topology, std::span<const Vec2> controls) {
  const Polygon polygon(Corners(topology), controls);
  double largest = 0;
  for (const auto [first, last] : polygon.loops()) {
    Box box;
    for (int i = first + 1; i <= last; ++i) box.Extend(polygon.Corner(i));
    largest = std::max(largest, Length(box.Extent()) / Length(BoundingBox(controls).Extent()));
  }
  return largest;
}

std::vector<Vec2> Untangled(const Topology& topology, std::vector<Vec2> controls) {
  const std::vector<Stencil> corners = Corners(topology);
  const std::vector<int> chain = ControlChain(topology);
  double step = kFirstStep * Length(BoundingBox(controls).Extent());
  std::vector<Pull> pulls;
  for (int taken = 0, clearing = 0; taken < kMostSteps; ++taken, step *= kGrowth) {
    const Polygon polygon(corners, controls);
    if (!polygon.loops().empty()) {
      pulls = Pulls(polygon, corners, controls.size(), taken >= kPatience);
      clearing = kClearingSteps;
    } else if (clearing-- == 0) {
      break;
    }
    controls = Stepped(controls, chain, pulls, step);
  }
  return controls;
}

}  // namespace rotofold
