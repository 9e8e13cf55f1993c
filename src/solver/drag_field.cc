#include "solver/drag_field.h"

#include <algorithm>
#include <numeric>

#include "solver/control_chain.h"
#include "solver/skyline.h"

namespace rotofold {
namespace {

// How far along the outline a move carries, in mean spacings of its points.
// A frame that has been solved is mostly right, and its faults are local.
constexpr float kReach = 2.2;
constexpr float kSolvedReach = 0.7;
// The variance of moves along the manifold, against that of local ones.
constexpr float kManifoldShare = 0.02;

// A 2x2 covariance between two controls, as its columns.
struct Block {
  Vec2 by_x;
  Vec2 by_y;
};

class MovePrior {
 public:
  MovePrior(const Topology& topology, const ShapeManifold& manifold, std::span<const Vec2> controls,
            std::span<const double> doubt)
      : closed_(topology.closed), along_(controls.size()), freedom_(controls.size(), 1) {
    const Embedding embedding = manifold.Embed(controls);
    const std::vector<int> chain = ControlChain(topology);

    for (size_t i = 0; i < chain.size(); ++i) {
      along_[chain[i]] = length_;
      length_ += Length(controls[chain[(i + 1) % chain.size()]] - controls[chain[i]]) + 1e-2;
    }
    const double reach = (doubt.empty() ? kReach : kSolvedReach) * length_ / topology.num_points;
    length_ /= reach;
    for (double& along : along_) along /= reach;
    if (std::ssize(doubt) == topology.num_points) {
      const double mean = std::reduce(doubt.begin(), doubt.end()) / topology.num_points + 1e-9;
      for (size_t i = 0; i < controls.size(); ++i) {
        freedom_[i] = doubt[i / topology.ControlsPerPoint()] / mean + 0.1;
      }
    }
    ManifoldSample sample = manifold.Sample(embedding.latent);
    // Each direction on the manifold, scaled to an RMS of 1 as the local term is.
    double squared = 1e-18;
    modes_ = {std::move(sample.shape_by_x), std::move(sample.shape_by_y)};
    for (auto& mode : modes_) {
      for (Vec2& move : mode) squared += SquaredLength(move = embedding.pose.Linear(move));
    }
    manifold_weight_ = kManifoldShare * static_cast<double>(controls.size()) / squared;
  }

  Block operator()(int a, int b) const {
    const double apart = std::abs(along_[a] - along_[b]);
    double local = Matern(apart);
    if (closed_) {
      // Summed over the ways round, which keeps the covariance positive definite.
      for (int turn = 1; turn * length_ < 12 + length_; ++turn) {
        local += Matern(turn * length_ - apart) + Matern(turn * length_ + apart);
      }
    }
    local *= freedom_[a] * freedom_[b];
    Block block = {{local, 0}, {0, local}};
    for (const auto& mode : modes_) {
      block.by_x += manifold_weight_ * mode[b].x * mode[a];
      block.by_y += manifold_weight_ * mode[b].y * mode[a];
    }
    return block;
  }

 private:
  static double Matern(double distance) { return (1 + 2 * distance) * std::exp(-2 * distance); }

  bool closed_;
  double length_ = 0;
  std::vector<double> along_;
  std::vector<double> freedom_;
  std::array<std::vector<Vec2>, 2> modes_;
  double manifold_weight_ = 0;
};

}  // namespace

DragField::DragField(const Topology& topology, const ShapeManifold& manifold,
                     std::span<const Vec2> controls, std::span<const double> doubt,
                     std::span<const int> dragged, std::span<const int> pinned)
    : by_x_(controls.size()), by_y_(controls.size()) {
  const MovePrior prior(topology, manifold, controls, doubt);
  const int stride = topology.ControlsPerPoint();
  std::vector<int> held(dragged.begin(), dragged.end());
  std::ranges::copy_if(pinned, std::back_inserter(held), [&](int point) {
    return std::ranges::find(dragged, point) == dragged.end();
  });
  const int count = static_cast<int>(held.size());
  SkylineMatrix covariance = SkylineMatrix::Dense(2 * count);
  std::vector<double> for_x(2 * count);
  std::vector<double> for_y(2 * count);
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j <= i; ++j) {
      const Block block = prior(stride * held[i], stride * held[j]);
      const double jitter = i == j ? 1e-6 : 0;
      covariance(2 * i, 2 * j) = block.by_x.x + jitter;
      covariance(2 * i + 1, 2 * j) = block.by_x.y;
      covariance(2 * i + 1, 2 * j + 1) = block.by_y.y + jitter;
      if (j < i) covariance(2 * i, 2 * j + 1) = block.by_y.x;
    }
    for_x[2 * i] = for_y[2 * i + 1] = i < std::ssize(dragged) ? 1 : 0;
  }
  if (covariance.Factorize()) {
    covariance.Solve(for_x);
    covariance.Solve(for_y);
    for (int control = 0; control < std::ssize(controls); ++control) {
      for (int j = 0; j < count; ++j) {
        const Block block = prior(control, stride * held[j]);
        by_x_[control] += for_x[2 * j] * block.by_x + for_x[2 * j + 1] * block.by_y;
        by_y_[control] += for_y[2 * j] * block.by_x + for_y[2 * j + 1] * block.by_y;
      }
    }
  }
  for (int i = 0; i < count; ++i) {
    const double share = i < std::ssize(dragged) ? 1 : 0;
    std::fill_n(&by_x_[stride * held[i]], stride, Vec2{share, 0});
    std::fill_n(&by_y_[stride * held[i]], stride, Vec2{0, share});
  }
}

std::vector<Vec2> DragField::Moves(Vec2 offset) const {
  std::vector<Vec2> moves(by_x_.size());
  for (size_t i = 0; i < moves.size(); ++i) moves[i] = offset.x * by_x_[i] + offset.y * by_y_[i];
  return moves;
}

}  // namespace rotofold
