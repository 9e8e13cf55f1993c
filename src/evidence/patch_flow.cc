#include "evidence/patch_flow.h"

#include <algorithm>
#include <ranges>

namespace rotofold {
namespace {

constexpr int kSpacing = PatchFlow::kSpacing;
constexpr float kLeastMass = 0.02;
constexpr float kDeep = 23;
// In mean colour difference: the cost of each pixel away from the coarser level's motion, the most
// that can add up to, and the cost above which a patch searches its surroundings.
constexpr float kDetourCost = 0.7;
constexpr float kDetourCap = 5;
constexpr float kPoorMatch = 11;
constexpr float kSmoothness = 1;
// Neighbours whose motions differ by many more pixels than this belong to different parts.
constexpr float kMotionEdge = 3;
constexpr int kSmoothingSweeps = 4;

struct WholeOffset {
  int x;
  int y;

  bool operator==(const WholeOffset&) const = default;
};

WholeOffset Rounded(Vec2 v) {
  return {static_cast<int>(std::floor(v.x + 0.5)), static_cast<int>(std::floor(v.y + 0.5))};
}

// Keeps the best of the offsets that it is offered for one patch.
class Search {
 public:
  Search(const Patch& patch, const ColorPlanes& target, Vec2 prior)
      : patch_(patch), target_(target), prior_(prior), best_(prior) {}

  void Offer(Vec2 offset) {
    const WholeOffset whole = Rounded(offset);
    if (std::find(tried_.begin(), tried_.begin() + num_tried_, whole) !=
        tried_.begin() + num_tried_)
      return;
    if (num_tried_ < tried_.size()) tried_[num_tried_++] = whole;
    Try(offset, whole);
  }

  void Explore(int radius) {
    const WholeOffset center = Rounded(best_);
    for (int y = center.y - radius; y <= center.y + radius; ++y) {
      for (int x = center.x - radius; x <= center.x + radius; ++x) Try({1.0 * x, 1.0 * y}, {x, y});
    }
  }

  Vec2 best() const { return best_; }
  float cost() const { return cost_; }

 private:
  void Try(Vec2 offset, WholeOffset whole) {
    const float detour = std::min<float>(kDetourCost * Length(offset - prior_), kDetourCap);
    const float cost = patch_.Cost(target_, whole.x, whole.y) + detour;
    if (cost < cost_) {
      cost_ = cost;
      best_ = offset;
    }
  }

  const Patch& patch_;
  const ColorPlanes& target_;
  Vec2 prior_;
  Vec2 best_;
  float cost_ = 1e5;
  std::array<WholeOffset, 12> tried_;
  size_t num_tried_ = 0;
};

class LevelMatcher {
 public:
  LevelMatcher(const ColorPlanes& source, const Plane& weight, const ColorPlanes& target,
               const PatchFlow& coarser, const FlowOptions& options, int level)
      : source_(source),
        weight_(weight),
        target_(target),
        coarser_(coarser),
        options_(options),
        scale_(1 << level),
        flow_(weight.rect, level) {
    const Plane quarter = Halved(weight);
    const PixelRect grid = flow_.grid();
    for (int j = grid.y; j < grid.bottom(); ++j) {
      for (int i = grid.x; i < grid.right(); ++i) {
        float mass = 0;
        for (int y = 2 * j - 2; y < 2 * j + 2; ++y) {
          for (int x = 2 * i - 2; x < 2 * i + 2; ++x) mass += quarter(x, y) / 16;
        }
        const Vec2 prior = (coarser.empty() ? options.expected : coarser.At(Center(i, j))) / scale_;
        if (level == 0 && options.inner && (*options.inner)(kSpacing * i, kSpacing * j) > kDeep)
          mass = 0;
        flow_(i, j) = {.offset = prior, .mass = mass >= kLeastMass ? mass : 0};
        if (mass >= kLeastMass) active_.push_back({i, j, prior});
      }
    }
  }

  PatchFlow Match() && {
    for (const Site& site : active_) SearchFirst(site);
    for (Site& site : std::views::reverse(active_)) SearchAgainAndRefine(site);
    Smooth();
    if (coarser_.empty()) Extrapolate();
    return std::move(flow_);
  }

 private:
  struct Site {
    int i;
    int j;
    Vec2 prior;
    Vec2 matched;
  };

  Vec2 Center(int i, int j) const { return scale_ * kSpacing * Vec2{1.0 * i, 1.0 * j}; }
  Patch PatchAt(const Site& site) const {
    return {source_, weight_, kSpacing * (site.i - 1), kSpacing * (site.j - 1)};
  }

  static const PatchFlow::Cell* Matched(const PatchFlow& flow, int i, int j) {
    const PixelRect g = flow.grid();
    const bool inside = i >= g.x && j >= g.y && i < g.right() && j < g.bottom();
    return inside && flow(i, j).mass > 0 ? &flow(i, j) : nullptr;
  }

  void OfferNeighbours(Search& search, const Site& site, int side) const {
    if (const auto* cell = Matched(flow_, site.i + side, site.j)) search.Offer(cell->offset);
    if (const auto* cell = Matched(flow_, site.i, site.j + side)) search.Offer(cell->offset);
  }

  void SearchFirst(const Site& site) {
    const Patch patch = PatchAt(site);
    Search search(patch, target_, site.prior);
    search.Offer(site.prior);
    OfferNeighbours(search, site, -1);
    if (options_.previous) {
      const Vec2 came_from = Center(site.i, site.j) - scale_ * site.prior;
      search.Offer(options_.previous->At(came_from) / scale_);
    }
    if (coarser_.empty()) {
      search.Offer({});
      search.Explore(4);
    } else {
      for (const int dj : {-1, 1}) {
        for (const int di : {-1, 1}) {
          const auto* parent = Matched(coarser_, (site.i + 2 * di) >> 1, (site.j + 2 * dj) >> 1);
          if (parent) search.Offer(2 * parent->offset);
        }
      }
      if (flow_.level() > options_.finest_level && search.cost() > kPoorMatch) search.Explore(4);
    }
    flow_(site.i, site.j).offset = search.best();
  }

  void SearchAgainAndRefine(Site& site) {
    PatchFlow::Cell& cell = flow_(site.i, site.j);
    const Patch patch = PatchAt(site);
    Search search(patch, target_, site.prior);
    search.Offer(cell.offset);
    OfferNeighbours(search, site, 1);
    const PatchMatch match = patch.Refine(target_, search.best());
    cell = {match.offset, match.information, match.cost, cell.mass};
    site.matched = match.offset;
  }

  // The typical change of motion from a cell to the next, which turning and zooming cause.
  Vec2 Slope(int di, int dj) const {
    Vec2 sum;
    double total = 1e-9;
    for (const Site& site : active_) {
      const auto* next = Matched(flow_, site.i + di, site.j + dj);
      if (!next) continue;
      const Vec2 change = next->offset - site.matched;
      const double weight = next->mass / (1 + SquaredLength(change) / (kMotionEdge * kMotionEdge));
      sum += weight * change;
      total += weight;
    }
    return sum / total;
  }

  // Gauss-Seidel: each cell keeps what its own texture fixes, and takes the rest from neighbours.
  void Smooth() {
    const Vec2 across = Slope(1, 0);
    const Vec2 down = Slope(0, 1);
    const auto relax = [&](const Site& site) {
      PatchFlow::Cell& cell = flow_(site.i, site.j);
      double total = 1e-6;
      Vec2 pull = cell.information * site.matched + total * cell.offset;
      for (const auto [di, dj] : {WholeOffset{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
        const auto* other = Matched(flow_, site.i + di, site.j + dj);
        if (!other) continue;
        const Vec2 wanted = other->offset - di * across - dj * down;
        const double strain = SquaredLength(wanted - cell.offset) / (kMotionEdge * kMotionEdge);
        const double weight = options_.stiffness * kSmoothness * std::min(cell.mass, other->mass) /
                              std::sqrt(1 + strain);
        pull += weight * wanted;
        total += weight;
      }
      cell.offset = (cell.information + Information::Isotropic(total)).Solve(pull);
    };
    for (int sweep = 0; sweep < kSmoothingSweeps; sweep += 2) {
      std::for_each(active_.begin(), active_.end(), relax);
      std::for_each(active_.rbegin(), active_.rend(), relax);
    }
  }

  // Gives the cells outside the layer the motion of the nearest ones inside it.
  void Extrapolate() {
    const PixelRect grid = flow_.grid();
    for (int j = grid.y; j < grid.bottom(); ++j) {
      for (int i = grid.x; i < grid.right(); ++i) {
        if (flow_(i, j).mass > 0 || active_.empty()) continue;
        Vec2 sum;
        double total = 0;
        for (const Site& site : active_) {
          const double squared = (site.i - i) * (site.i - i) + (site.j - j) * (site.j - j);
          const double weight = flow_(site.i, site.j).mass / (squared * squared);
          sum += weight * flow_(site.i, site.j).offset;
          total += weight;
        }
        flow_(i, j).offset = sum / total;
      }
    }
  }

  const ColorPlanes& source_;
  const Plane& weight_;
  const ColorPlanes& target_;
  const PatchFlow& coarser_;
  const FlowOptions& options_;
  double scale_;
  PatchFlow flow_;
  std::vector<Site> active_;
};

}  // namespace

// Only cells whose patch, and a pixel round it, lie in the window.
PatchFlow::PatchFlow(PixelRect window, int level) : level_(level) {
  const auto first = [](int edge) {
    return static_cast<int>(std::floor(1.0 * edge / kSpacing)) + 2;
  };
  const auto end = [](int edge) { return static_cast<int>(std::ceil(1.0 * edge / kSpacing)) - 1; };
  // The window round a sliver has no room for a patch at the coarsest level.
  grid_ = {first(window.x), first(window.y), std::max(end(window.right()) - first(window.x), 0),
           std::max(end(window.bottom()) - first(window.y), 0)};
  cells_.resize(static_cast<size_t>(grid_.width) * grid_.height);
}

Vec2 PatchFlow::At(Vec2 position) const {
  const double scale = 1 << level_;
  const auto locate = [&](double coordinate, int first, int count) {
    return std::min(std::max(0.0, coordinate / (scale * kSpacing) - first), count - 1.0);
  };
  const double x = locate(position.x, grid_.x, grid_.width);
  const double y = locate(position.y, grid_.y, grid_.height);
  const int i = static_cast<int>(x);
  const int j = static_cast<int>(y);
  Vec2 sum;
  double total = 0;
  for (const int dj : {0, 1}) {
    for (const int di : {0, 1}) {
      const Cell& cell = cells_[std::min(j + dj, grid_.height - 1) * grid_.width +
                                std::min(i + di, grid_.width - 1)];
      const double weight =
          (di ? x - i : 1 - x + i) * (dj ? y - j : 1 - y + j) * (cell.mass + 0.01);
      sum += weight * cell.offset;
      total += weight;
    }
  }
  return scale / total * sum;
}

double PatchFlow::MatchedShare() const {
  double matched = 1e-9;
  double total = 1e-9;
  for (const Cell& cell : cells_) {
    matched += cell.cost < kNoMatchCost ? cell.mass : 0;
    total += cell.mass;
  }
  return matched / total;
}

PatchFlow MatchLayer(const Pyramid& source, const Plane& weight, const Pyramid& target,
                     const FlowOptions& options) {
  std::array<Plane, kPyramidLevels> halved;
  for (int level = 1; level < kPyramidLevels; ++level) {
    halved[level] = Halved(level == 1 ? weight : halved[level - 1]);
  }
  PatchFlow flow;
  for (int level = kPyramidLevels - 1; level >= options.finest_level; --level) {
    flow = LevelMatcher(source[level], level == 0 ? weight : halved[level], target[level], flow,
                        options, level)
               .Match();
  }
  return flow;
}

}  // namespace rotofold
