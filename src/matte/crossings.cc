#include "matte/crossings.h"

#include "base/error.h"

namespace rotofold {
namespace {

constexpr int kMaxCrossings = 2'000'000;

// Edges that all head into one quadrant. They cannot cross each other, and their ends bound them.
struct Chain {
  int first, end;
  Box box;
};

bool Apart(const Box& a, const Box& b) {
  return a.min.y > b.max.y || a.max.y < b.min.y || a.min.x > b.max.x || a.max.x < b.min.x;
}

class CrossingFinder {
 public:
  explicit CrossingFinder(const Contour& contour)
      : contour_(contour), count_(static_cast<int>(contour.size())) {}

  std::vector<Pass> Find() && {
    std::vector<Chain> chains = Chains();
    std::ranges::sort(chains, {}, [](const Chain& chain) { return chain.box.min.x; });
    for (auto one = chains.begin(); one != chains.end(); ++one) {
      for (auto other = one + 1; other != chains.end() && other->box.min.x <= one->box.max.x;
           ++other) {
        if (!Apart(one->box, other->box)) Meet(*one, *other);
      }
    }
    std::ranges::sort(passes_, {}, [](const Pass& pass) { return std::pair(pass.edge, pass.t); });
    return std::move(passes_);
  }

 private:
  Vec2 Point(int index) const { return contour_[index < count_ ? index : 0].position; }

  Chain MakeChain(int first, int end) const {
    Chain chain = {first, end, {Point(first), Point(first)}};
    chain.box.Extend(Point(end));
    return chain;
  }

  std::vector<Chain> Chains() const {
    const auto quadrant = [&](int edge) {
      const Vec2 run = Point(edge + 1) - Point(edge);
      return std::pair(run.x < 0, run.y < 0);
    };
    std::vector<Chain> chains;
    for (int first = 0; first < count_; first = chains.back().end) {
      const auto heading = quadrant(first);
      int end = first + 1;
      while (end < count_ && quadrant(end) == heading) ++end;
      chains.push_back(MakeChain(first, end));
    }
    return chains;
  }

  // Halves the longer of two chains whose boxes overlap, until single edges are left.
  void Meet(const Chain& a, const Chain& b) {
    if (a.end - a.first < b.end - b.first) return Meet(b, a);
    if (a.end - a.first == 1) return MeetEdges(a.first, b.first);
    const int middle = (a.first + a.end) / 2;
    for (const Chain& half : {MakeChain(a.first, middle), MakeChain(middle, a.end)}) {
      if (!Apart(half.box, b.box)) Meet(half, b);
    }
  }

  void MeetEdges(int i, int j) {
    if (std::abs(i - j) == 1 || std::abs(i - j) == count_ - 1) return;
    const auto side = [&](int edge, int point) {
      return Cross(Point(edge + 1) - Point(edge), Point(point) - Point(edge));
    };
    const std::array sides = {side(j, i), side(j, i + 1), side(i, j), side(i, j + 1)};
    if ((sides[0] > 0) == (sides[1] > 0) || (sides[2] > 0) == (sides[3] > 0)) return;
    const int crossing = static_cast<int>(passes_.size() / 2);
    if (crossing == kMaxCrossings) {
      throw Error("an outline crosses itself more than {} times", kMaxCrossings);
    }
    const int change = sides[1] > 0 ? 1 : -1;
    passes_.push_back({i, sides[0] / (sides[0] - sides[1]), crossing, change});
    passes_.push_back({j, sides[2] / (sides[2] - sides[3]), crossing, -change});
  }

  const Contour& contour_;
  int count_;
  std::vector<Pass> passes_;
};

}  // namespace

std::vector<Pass> FindPasses(const Contour& contour) { return CrossingFinder(contour).Find(); }

}  // namespace rotofold
