#include <algorithm>

#include "solver/levenberg_marquardt.h"
#include "solver/path_costs.h"
#include "solver/skyline.h"

namespace rotofold {
namespace {

constexpr int kLatent = Pose::kCount;
constexpr int kUnknowns = Pose::kCount + 2;
using Unknowns = std::array<double, kUnknowns>;

// Spreads from one frame to the next. Cameras shake, so translation is almost free.
constexpr float kTranslationStep = 0.3;
constexpr float kTurnStep = 0.05;
constexpr float kDistortionStep = 0.02;
constexpr float kVarianceCost = 2;

Unknowns UnknownsOf(const FrameState& frame) {
  Unknowns unknowns;
  std::ranges::copy(frame.pose.values, unknowns.begin());
  unknowns[kLatent] = frame.latent.x;
  unknowns[kLatent + 1] = frame.latent.y;
  return unknowns;
}

Unknowns StepInformation(const SpanState& span, double radius) {
  const double translation = std::pow(kTranslationStep * radius, -2);
  const double turn = std::pow(kTurnStep, -2);
  const double distortion = std::pow(kDistortionStep, -2);
  const double latent = LatentStepInformation(span.manifold);
  return {translation, translation, turn,       turn,   distortion,
          distortion,  distortion,  distortion, latent, latent};
}

struct NormalEquations {
  std::vector<Unknowns> path;  // About which they are formed.
  SkylineMatrix hessian;
  std::vector<double> descent;
  double cost = 0;
};

class PathProblem {
 public:
  explicit PathProblem(SpanState& span) : span_(span) {
    for (const FrameState& frame : span.frames) {
      misfits_.emplace_back(span, frame);
      step_information_.push_back(StepInformation(span, frame.Radius()));
    }
  }

  NormalEquations Linearize() const {
    const int count = static_cast<int>(span_.frames.size());
    NormalEquations equations{Get(), SkylineMatrix::BlockTridiagonal(count, kUnknowns),
                              std::vector<double>(count * kUnknowns)};
    for (int t = 0; t < count; ++t) {
      if (!span_.frames[t].anchored) AddFrame(t, equations);
      if (t > 0) AddStep(t, equations);
      for (int i = 0; i < kUnknowns; ++i) {
        if (!IsFree(t, i)) equations.hessian(t * kUnknowns + i, t * kUnknowns + i) = 1;
      }
    }
    return equations;
  }

  std::vector<Unknowns> Get() const {
    std::vector<Unknowns> path(span_.frames.size());
    std::ranges::transform(span_.frames, path.begin(), UnknownsOf);
    return path;
  }

  void Set(const std::vector<Unknowns>& path) {
    for (size_t t = 0; t < path.size(); ++t) {
      std::copy_n(path[t].begin(), Pose::kCount, span_.frames[t].pose.values.begin());
      span_.frames[t].latent = {path[t][kLatent], path[t][kLatent + 1]};
    }
  }

 private:
  bool IsFree(int t, int unknown) const {
    if (span_.frames[t].anchored) return false;
    return unknown < kLatent ? unknown < FreeParameters(span_.motion) : span_.use_manifold;
  }

  void AddFrame(int t, NormalEquations& equations) const {
    const FrameState& frame = span_.frames[t];
    const int at = t * kUnknowns;
    const ManifoldSample sample = span_.manifold.Sample(frame.latent);
    const std::vector<Vec2>& shape = span_.use_manifold ? sample.shape : frame.generated;
    const PoseMap pose(frame.pose);
    std::array<Unknowns, kUnknowns> hessian = {};
    Unknowns descent = {};
    for (const Constraint& constraint : frame.constraints) {
      const Stencil& stencil = constraint.stencil;
      const PoseMap::Derivatives mapped =
          pose.Differentiate(stencil(shape) + stencil(frame.resting));
      std::array<Vec2, kUnknowns> columns;
      std::ranges::copy(mapped.by_pose, columns.begin());
      columns[kLatent] = mapped.Carry(stencil(sample.shape_by_x));
      columns[kLatent + 1] = mapped.Carry(stencil(sample.shape_by_y));
      const Vec2 residual = constraint.target - mapped.position;
      const Misfit::Term term = misfits_[t](constraint, residual);
      equations.cost += term.cost;
      for (int i = 0; i < kUnknowns; ++i) {
        const Vec2 weighted = term.weight * (constraint.information * columns[i]);
        descent[i] += Dot(weighted, residual);
        for (int j = 0; j <= i; ++j) hessian[i][j] += Dot(weighted, columns[j]);
      }
    }
    // Where the variance is high, the manifold only offers its mean.
    const GplvmParameters& kernel = span_.manifold.model().parameters;
    equations.cost += 2 * kVarianceCost * sample.variance / kernel.alpha;
    descent[kLatent] -= kVarianceCost * sample.variance_gradient.x / kernel.alpha;
    descent[kLatent + 1] -= kVarianceCost * sample.variance_gradient.y / kernel.alpha;
    for (const int i : {kLatent, kLatent + 1}) hessian[i][i] += kVarianceCost * kernel.beta;

    for (int i = 0; i < kUnknowns; ++i) {
      if (!IsFree(t, i)) continue;
      equations.descent[at + i] += descent[i];
      for (int j = 0; j <= i; ++j) {
        if (IsFree(t, j)) equations.hessian(at + i, at + j) += hessian[i][j];
      }
    }
  }

  void AddStep(int t, NormalEquations& equations) const {
    const Unknowns before = UnknownsOf(span_.frames[t - 1]);
    const Unknowns after = UnknownsOf(span_.frames[t]);
    for (int i = 0; i < kUnknowns; ++i) {
      const double weight = step_information_[t][i];
      const double step = after[i] - before[i];
      const int row = t * kUnknowns + i;
      equations.cost += weight * step * step;
      if (IsFree(t, i)) {
        equations.hessian(row, row) += weight;
        equations.descent[row] -= weight * step;
      }
      if (IsFree(t - 1, i)) {
        equations.hessian(row - kUnknowns, row - kUnknowns) += weight;
        equations.descent[row - kUnknowns] += weight * step;
      }
      if (IsFree(t, i) && IsFree(t - 1, i)) equations.hessian(row, row - kUnknowns) -= weight;
    }
  }

  SpanState& span_;
  std::vector<Misfit> misfits_;
  std::vector<Unknowns> step_information_;
};

}  // namespace

void FitPath(SpanState& span) {
  constexpr DescentOptions kDescent = {.max_steps = 12, .tolerance = 2e-3, .rise = 100, .fall = 4};
  PathProblem problem(span);
  const auto stepped = [&](const NormalEquations& equations, double damping) {
    SkylineMatrix damped = equations.hessian;
    for (int i = 0; i < damped.size(); ++i) damped(i, i) *= 1 + damping;
    if (!damped.Factorize()) return equations;
    std::vector<double> step = equations.descent;
    damped.Solve(step);
    std::vector<Unknowns> path = equations.path;
    for (size_t i = 0; i < step.size(); ++i) path[i / kUnknowns][i % kUnknowns] += step[i];
    problem.Set(path);
    return problem.Linearize();
  };
  problem.Set(
      LevenbergMarquardt(kDescent, problem.Linearize(), &NormalEquations::cost, stepped).path);
  span.Regenerate();
}

}  // namespace rotofold
