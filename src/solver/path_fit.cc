#include <algorithm>
#include <numeric>

#include "solver/skyline.h"
#include "solver/span_state.h"

namespace rotofold {
namespace {

constexpr int kLatent = Pose::kCount;
constexpr int kUnknowns = Pose::kCount + 2;
using Unknowns = std::array<double, kUnknowns>;

// What the manifold misses is smooth, so a frame's many observations count as this many places.
constexpr float kIndependentPlaces = 24;
// Spreads from one frame to the next. Cameras shake, so translation is almost free.
constexpr float kTranslationStep = 0.3;
constexpr float kTurnStep = 0.05;
constexpr float kDistortionStep = 0.02;
constexpr float kLatentStep = 0.3;  // In length scales of the kernel.
constexpr float kVarianceCost = 2;
constexpr float kModelMiss = 0.15;

Unknowns UnknownsOf(const FrameState& frame) {
  Unknowns unknowns;
  std::ranges::copy(frame.pose.values, unknowns.begin());
  unknowns[kLatent] = frame.latent.x;
  unknowns[kLatent + 1] = frame.latent.y;
  return unknowns;
}

double Radius(const FrameState& frame) { return std::exp(frame.pose.values[Pose::kLogScale]); }

// How pose and manifold alone are held to a frame's observations: no tighter than they can fit.
class Misfit {
 public:
  Misfit(const SpanState& span, const FrameState& frame)
      : variance_(std::pow(Radius(frame) * (0.003 + kModelMiss * span.manifold.deviation()), 2)),
        sharing_(std::max(frame.constraints.size() / kIndependentPlaces, 1.0F)) {}

  struct Term {
    double cost;
    double weight;  // On the constraint's information, for reweighted least squares.
  };

  Term operator()(const Constraint& constraint, Vec2 residual) const {
    const Information& information = constraint.information;
    const double discount = 1 / (1 + (information.xx + information.yy) * variance_ * sharing_);
    const double squared = discount * Dot(residual, information * residual);
    // Cauchy's loss, turning at three standard deviations.
    const double turn = 9 / sharing_;
    return {turn * std::log1p(squared / turn), discount / (1 + squared / turn)};
  }

 private:
  double variance_;
  double sharing_;
};

Unknowns StepInformation(const SpanState& span, double radius) {
  const double translation = std::pow(kTranslationStep * radius, -2);
  const double turn = std::pow(kTurnStep, -2);
  const double distortion = std::pow(kDistortionStep, -2);
  const double latent = span.manifold.model().parameters.beta / (kLatentStep * kLatentStep);
  return {translation, translation, turn,       turn,   distortion,
          distortion,  distortion,  distortion, latent, latent};
}

struct NormalEquations {
  SkylineMatrix hessian;
  std::vector<double> descent;
  double cost = 0;
};

class PathProblem {
 public:
  explicit PathProblem(SpanState& span) : span_(span) {
    for (const FrameState& frame : span.frames) {
      misfits_.emplace_back(span, frame);
      step_information_.push_back(StepInformation(span, Radius(frame)));
    }
  }

  NormalEquations Linearize() const {
    const int count = static_cast<int>(span_.frames.size());
    NormalEquations equations{SkylineMatrix::BlockTridiagonal(count, kUnknowns),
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

void Regenerate(SpanState& span) {
  if (!span.use_manifold) return;
  for (FrameState& frame : span.frames) {
    if (!frame.anchored) frame.generated = span.manifold.Generate(frame.latent);
  }
}

struct Placement {
  Similarity pose;
  double cost = 0;
};

// The pose that puts `generated` on a sample of the frame's targets, and how badly it then fits.
Placement Place(const SpanState& span, const FrameState& frame, std::span<const Vec2> generated) {
  constexpr size_t kSampled = 64;
  const size_t stride = frame.constraints.size() / kSampled + 1;
  const auto& v = frame.pose.values;
  const Similarity start = SimilarityOf(frame.pose);
  std::vector<Vec2> from;
  std::vector<Vec2> to;
  for (size_t i = 0; i < frame.constraints.size(); i += stride) {
    const Stencil& stencil = frame.constraints[i].stencil;
    from.push_back(start(stencil(generated) + stencil(frame.resting)));
    to.push_back(frame.constraints[i].target);
  }
  Similarity correction = FitSimilarity(from, to);
  if (span.motion == MotionModel::kTranslation || !(correction.Scale() > 1e-3)) {
    const Vec2 moved = std::reduce(to.begin(), to.end()) - std::reduce(from.begin(), from.end());
    correction = {.translation = moved / static_cast<double>(to.size())};
  }
  Placement placement{{correction.Linear(start.axis), correction({v[Pose::kX], v[Pose::kY]})}};
  const Misfit misfit(span, frame);
  for (size_t i = 0; i < from.size(); ++i) {
    placement.cost +=
        stride * misfit(frame.constraints[i * stride], to[i] - correction(from[i])).cost;
  }
  return placement;
}

}  // namespace

void SearchPath(SpanState& span, int first_key) {
  // State 0 is the frame's present latent point; the others are those of the keys nearest in time.
  constexpr int kMaxKeys = 32;
  const std::vector<Embedding>& all_keys = span.manifold.keys();
  const int num_keys = span.use_manifold ? std::min<int>(all_keys.size(), kMaxKeys) : 0;
  const std::span<const Embedding> keys(
      all_keys.data() + std::clamp<int>(first_key - num_keys / 2, 0, all_keys.size() - num_keys),
      num_keys);
  struct Node {
    Vec2 latent;
    Placement placement;
    int came_from = 0;
  };
  const double step_cost = StepInformation(span, 1)[kLatent];
  std::vector<std::vector<Node>> trellis;
  for (const FrameState& frame : span.frames) {
    std::vector<Node> nodes = {{frame.latent}};
    if (!frame.constraints.empty()) {
      nodes[0].placement = Place(span, frame, frame.generated);
      for (const Embedding& key : keys)
        nodes.push_back({key.latent, Place(span, frame, key.shape)});
    }
    for (Node& node : nodes) {
      if (trellis.empty()) break;
      // A jump stands for a glide over several frames, so it costs its length and not its square.
      const auto arriving = [&](const Node& from) {
        return from.placement.cost + std::sqrt(step_cost) * Length(node.latent - from.latent);
      };
      const auto best = std::ranges::min_element(trellis.back(), {}, arriving);
      node.came_from = static_cast<int>(best - trellis.back().begin());
      node.placement.cost += arriving(*best);
    }
    trellis.push_back(std::move(nodes));
  }

  const auto total = [](const Node& node) { return node.placement.cost; };
  auto state = std::ranges::min_element(trellis.back(), {}, total) - trellis.back().begin();
  std::vector<Similarity> poses(span.frames.size());
  for (int t = static_cast<int>(trellis.size()) - 1; t >= 0; --t) {
    const Node& node = trellis[t][state];
    FrameState& frame = span.frames[t];
    frame.latent = node.latent;
    poses[t] = frame.constraints.empty() ? SimilarityOf(frame.pose) : node.placement.pose;
    state = node.came_from;
  }
  // A tracked shape may turn many times between two anchors.
  double angle = span.frames[0].pose.values[Pose::kAngle];
  for (size_t t = 0; t < poses.size(); ++t) {
    span.frames[t].pose = Pose::From(poses[t], angle);
    angle = span.frames[t].pose.values[Pose::kAngle];
  }
  Regenerate(span);
}

void FitPath(SpanState& span) {
  constexpr int kMaxIterations = 12;
  constexpr double kConverged = 2e-3;
  PathProblem problem(span);
  NormalEquations equations = problem.Linearize();
  double damping = 1e-4;
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    SkylineMatrix damped = equations.hessian;
    for (int i = 0; i < damped.size(); ++i) damped(i, i) *= 1 + damping;
    if (!damped.Factorize()) break;
    std::vector<double> step = equations.descent;
    damped.Solve(step);
    const std::vector<Unknowns> before = problem.Get();
    std::vector<Unknowns> after = before;
    for (size_t i = 0; i < step.size(); ++i) after[i / kUnknowns][i % kUnknowns] += step[i];
    problem.Set(after);
    NormalEquations next = problem.Linearize();
    if (next.cost <= equations.cost) {
      const bool converged = next.cost >= (1 - kConverged) * equations.cost;
      equations = std::move(next);
      damping /= 4;
      if (converged) break;
    } else {
      problem.Set(before);
      damping = 10 * damping + 0.01;
    }
  }
  Regenerate(span);
}

}  // namespace rotofold
