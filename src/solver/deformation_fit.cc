#include <algorithm>

#include "solver/conjugate_gradients.h"
#include "solver/curve_prior.h"
#include "solver/span_state.h"

// The unknown is each frame's deformation less its resting one, d(t). The energy is the robust
// misfit of the observations, plus Q(d(t)) weighted by how sure the manifold is, plus
// Q'(d(t) - d(t - 1)). Q is a CurvePrior, and Q' is fitted to the last result's own steps.

namespace rotofold {
namespace {

// Lengths are in RMS radii of the shape. The deformation's variance is a least one, plus multiples
// of what the observations leave unexplained and of the keys' own variance.
constexpr float kLeastSpread = 0.01;
constexpr float kUnexplainedShare = 4;
constexpr float kDeviationSpread = 1.1;
constexpr float kSureShare = 0.1;  // Of the keys' variance, left even where the manifold is sure.
constexpr float kStepShare = 0.3;  // Of the spread, from one frame to the next, at first.
constexpr float kOutlier = 2.4;    // Standard deviations.

using Vector = std::vector<double>;

// Two unknowns for each control; a row reaches back to the first control that shares a segment.
SkylineMatrix CurveMatrix(const Topology& topology) {
  std::vector<int> first_column(2 * topology.NumControls());
  for (int row = 0; row < std::ssize(first_column); ++row) {
    first_column[row] = row - row % (2 * topology.ControlsPerPoint());
  }
  for (int segment = 0; segment < topology.NumSegments(); ++segment) {
    const std::array<int, 4> controls = PositionStencil(topology, {segment}).index;
    for (const int control : controls) {
      for (const int row : {2 * control, 2 * control + 1}) {
        first_column[row] = std::min(first_column[row], 2 * std::ranges::min(controls));
      }
    }
  }
  return SkylineMatrix(std::move(first_column));
}

// Adds one frame's observations, linearised about its present deformation. With `robust`, those
// that disagree with that deformation lose weight.
void AddConstraints(const FrameState& frame, bool robust, SkylineMatrix& hessian,
                    std::span<double> right_side) {
  const PoseMap pose(frame.pose);
  const std::vector<Vec2> controls = frame.Controls();
  for (const Constraint& constraint : frame.constraints) {
    const Stencil& stencil = constraint.stencil;
    const Vec2 deformation = stencil(frame.deformation);
    const PoseMap::Derivatives mapped = pose.Differentiate(stencil(frame.generated) + deformation);
    const Vec2 residual = constraint.target - stencil(controls);
    const double squared = Dot(residual, constraint.information * residual);
    const double weight = robust ? 1 / std::sqrt(1 + squared / (kOutlier * kOutlier)) : 1;
    const Vec2 pull_x = weight * (constraint.information * mapped.by_x);
    const Vec2 pull_y = weight * (constraint.information * mapped.by_y);
    const Information local = {Dot(pull_x, mapped.by_x), Dot(pull_x, mapped.by_y),
                               Dot(pull_y, mapped.by_y)};
    const Vec2 force = Vec2{Dot(pull_x, residual), Dot(pull_y, residual)} +
                       local * (deformation - stencil(frame.resting));
    for (int i = 0; i < 4; ++i) {
      const int row = 2 * stencil.index[i];
      right_side[row] += stencil.weight[i] * force.x;
      right_side[row + 1] += stencil.weight[i] * force.y;
      for (int j = 0; j < 4; ++j) {
        const int column = 2 * stencil.index[j];
        if (column > row) continue;
        const double product = stencil.weight[i] * stencil.weight[j];
        hessian(row, column) += product * local.xx;
        hessian(row + 1, column) += product * local.xy;
        hessian(row + 1, column + 1) += product * local.yy;
        if (column < row) hessian(row, column + 1) += product * local.xy;
      }
    }
  }
}

// How far, as a variance, the observations lie from pose and manifold. It lets a shape deform even
// though its keys, of which there may be just one, never do.
double Unexplained(const SpanState& span) {
  double sum = 0;
  double total = 1e-30;
  for (const FrameState& frame : span.frames) {
    const PoseMap pose(frame.pose);
    const double area = SquaredLength(SimilarityOf(frame.pose).axis);
    for (const auto& [stencil, target, information] : frame.constraints) {
      const Vec2 residual = target - pose(stencil(frame.generated) + stencil(frame.resting));
      sum += Dot(residual, information * residual);
      total += (information.xx + information.yy) * area;
    }
  }
  return sum / total;
}

Vector Excess(const FrameState& frame) {
  Vector excess;
  for (size_t i = 0; i < frame.resting.size(); ++i) {
    const Vec2 move = frame.deformation[i] - frame.resting[i];
    excess.insert(excess.end(), {move.x, move.y});
  }
  return excess;
}

std::vector<Vector> Steps(const SpanState& span) {
  std::vector<Vector> steps;
  for (size_t t = 1; t < span.frames.size(); ++t) {
    AddScaled(steps.emplace_back(Excess(span.frames[t])), -1, Excess(span.frames[t - 1]));
  }
  return steps;
}

// The block-tridiagonal system over the frames that are not anchored. Its blocks are banded but
// their factors would not be, so it is solved by conjugate gradients, preconditioned frame by
// frame.
class DeformationSystem {
 public:
  DeformationSystem(const SpanState& span, bool refine)
      : size_(2 * span.topology.NumControls()), step_prior_(span.topology, span.manifold.mean()) {
    const CurvePrior prior = step_prior_;
    const double deviation = kDeviationSpread * span.manifold.deviation();
    const double alpha = span.manifold.model().parameters.alpha;
    const double least = kLeastSpread * kLeastSpread + kUnexplainedShare * Unexplained(span);
    const auto information = [&](double doubt) {
      return 1 / (least + deviation * deviation * doubt);
    };
    step_prior_ = refine ? prior.FittedTo(Steps(span))
                         : prior.Scaled(information(1) / (kStepShare * kStepShare));
    const SkylineMatrix empty = CurveMatrix(span.topology);
    const int count = static_cast<int>(span.frames.size());
    for (int t = 0; t < count; ++t) {
      const FrameState& frame = span.frames[t];
      if (frame.anchored) continue;
      Block& block = blocks_.emplace_back(t, empty, empty);
      right_side_.resize(right_side_.size() + size_);
      AddConstraints(frame, /*robust=*/refine, block.hessian, std::span(right_side_).last(size_));
      const double doubt = span.use_manifold ? span.manifold.Variance(frame.latent) / alpha : 1;
      const int neighbours = (t > 0 ? 1 : 0) + (t + 1 < count ? 1 : 0);
      prior.AddTo(block.hessian, information(kSureShare + doubt));
      step_prior_.AddTo(block.hessian, neighbours);
      block.factor = block.hessian;
      solvable_ = block.factor.Factorize() && solvable_;
    }
  }

  void Solve(SpanState& span) const {
    if (!solvable_) return;
    Vector x;
    for (const Block& block : blocks_) {
      std::ranges::copy(Excess(span.frames[block.frame]), std::back_inserter(x));
    }
    Minimize(x);
    const double* excess = x.data();
    for (const Block& block : blocks_) {
      FrameState& frame = span.frames[block.frame];
      for (int i = 0; i < size_ / 2; ++i, excess += 2) {
        frame.deformation[i] = frame.resting[i] + Vec2{excess[0], excess[1]};
      }
    }
  }

 private:
  struct Block {
    int frame;
    SkylineMatrix hessian;
    SkylineMatrix factor;
  };

  auto Part(auto& vector, size_t block) const {
    return std::span(vector).subspan(block * size_, size_);
  }

  Vector Multiply(const Vector& x) const {
    Vector product(x.size());
    for (size_t b = 0; b < blocks_.size(); ++b) {
      blocks_[b].hessian.MultiplyAdd(Part(x, b), Part(product, b));
      if (b > 0 && blocks_[b - 1].frame + 1 == blocks_[b].frame) {
        step_prior_.MultiplyAdd(-1, Part(x, b - 1), Part(product, b));
        step_prior_.MultiplyAdd(-1, Part(x, b), Part(product, b - 1));
      }
    }
    return product;
  }

  Vector Precondition(Vector x) const {
    for (size_t b = 0; b < blocks_.size(); ++b) blocks_[b].factor.Solve(Part(x, b));
    return x;
  }

  void Minimize(Vector& x) const {
    constexpr int kMaxIterations = 50;
    // In squared standard deviations for each frame.
    constexpr double kTolerance = 1e-2;
    Vector residual = Multiply(x);
    std::ranges::transform(right_side_, residual, residual.begin(), std::minus());
    ConjugateGradients(
        {kMaxIterations, kTolerance * static_cast<double>(blocks_.size())},
        [this](const Vector& v) { return Multiply(v); },
        [this](const Vector& v) { return Precondition(v); }, std::move(residual), x);
  }

  int size_;
  CurvePrior step_prior_;
  std::vector<Block> blocks_;
  Vector right_side_;
  bool solvable_ = true;
};

}  // namespace

void FitDeformation(SpanState& span, bool refine) { DeformationSystem(span, refine).Solve(span); }

}  // namespace rotofold
