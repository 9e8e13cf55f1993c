#include "lift/low_rank.h"

#include <algorithm>

#include "lift/decompose.h"
#include "solver/conjugate_gradients.h"
#include "solver/levenberg_marquardt.h"

namespace rotofold::lift {
namespace {

constexpr GradientOptions kGradientOptions = {.max_steps = 25, .relative_tolerance = 1e-3};

// A change to the model, or a gradient.
struct Step {
  Matrix frames;  // For each, a change of pose and then of each term's weight.
  Matrix basis;
};

double Dot(const Step& a, const Step& b) { return Dot(a.frames, b.frames) + Dot(a.basis, b.basis); }

void AddScaled(Step& to, double scale, const Step& from) {
  AddScaled(to.frames, scale, from.frames);
  AddScaled(to.basis, scale, from.basis);
}

// The deformation weights * basis is penalised by a quadratic form. This adds the form's matrix
// times the deformation to `forces`, without leaving the factors.
void AddPenaltyForces(const Smoothness& smoothness, Matrix weights, ConstView basis, View forces) {
  Matrix timed(weights.rows(), weights.cols());
  AddScaled(timed, smoothness.size, weights);
  for (int t = 1; t < weights.rows(); ++t) {
    for (int k = 0; k < weights.cols(); ++k) {
      const double pull = smoothness.temporal * (weights[t][k] - weights[t - 1][k]);
      timed[t][k] += pull;
      timed[t - 1][k] -= pull;
    }
  }
  Multiply(timed, basis, forces, 1, 1);

  const ConstView rows = basis.Reshaped(3 * basis.rows, basis.cols / 3);
  Matrix spaced(rows.rows, rows.cols);
  for (int row = 3; row < rows.rows; row += 3) {
    const ConstView mode = rows.Rows(row, 3);
    const View pulls = spaced.Rows(row, 3);
    for (const Link& link : smoothness.links) {
      const Vec3 pull = link.weight * (PointOf(mode, link.a) - PointOf(mode, link.b));
      SetPoint(pulls, link.a, PointOf(pulls, link.a) + pull);
      SetPoint(pulls, link.b, PointOf(pulls, link.b) - pull);
    }
  }
  Multiply(weights, spaced.Reshaped(basis.rows, basis.cols), forces, smoothness.spatial, 1);
}

Matrix ModeWeights(const LowRankModel& model) {
  Matrix weights = model.weights;
  for (int t = 0; t < weights.rows(); ++t) weights[t][0] = 0;
  return weights;
}

// The cost about one model, to second order.
class Linearization {
 public:
  Linearization(const Tracks& tracks, const Lens& lens, const Smoothness& smoothness,
                const AdjustOptions& options, LowRankModel model)
      : smoothness_(&smoothness),
        options_(options),
        model_(std::move(model)),
        frames_(tracks.num_frames()),
        points_(tracks.num_points()),
        terms_(model_.basis.rows()),
        mode_weights_(ModeWeights(model_)),
        positions_(model_.Positions()),
        forces_(frames_, 3 * points_),
        penalties_(frames_, 3 * points_) {
    gradient_.frames = Matrix(frames_, kPoseSize + terms_);
    sightings_.reserve(static_cast<std::size_t>(SquaredNorm(tracks.seen)));
    for (int t = 0; t < frames_; ++t) {
      starts_.push_back(sightings_.size());
      for (int j = 0; j < points_; ++j) {
        if (!tracks.Sees(t, j)) continue;
        const Projection p(lens, model_.poses[t], PointOf(positions_.Rows(3 * t, 3), j));
        sightings_.push_back({p, j});
        const Vec2 miss = p.film - lens.ToFilm(tracks.At(t, j));
        cost_ += SquaredLength(miss);
        Pull(t, sightings_.back(), miss, gradient_.frames[t]);
      }
    }
    starts_.push_back(sightings_.size());
    AddPenaltyForces(smoothness, mode_weights_, model_.basis, penalties_);
    cost_ += Dot(Transposed(mode_weights_) * penalties_, model_.basis);
    Gather(gradient_);
  }

  double cost() const { return cost_; }
  const LowRankModel& model() const { return model_; }

  LowRankModel Stepped(double damping) {
    Precondition(damping);
    Step step{Matrix(frames_, kPoseSize + terms_), Matrix(terms_, 3 * points_)};
    Step descent = step;
    AddScaled(descent, -1, gradient_);
    ConjugateGradients(
        kGradientOptions, [this](const Step& s) { return Apply(s); },
        [this](const Step& s) { return Preconditioned(s); }, std::move(descent), step);
    LowRankModel result = model_;
    AddScaled(result.basis, 1, step.basis);
    AddScaled(result.weights, 1, WeightsOf(step));
    for (int t = 0; t < frames_; ++t) result.poses[t] = result.poses[t].Moved(step.frames[t]);
    return result;
  }

 private:
  struct Sighting : Projection {
    int point;
  };

  std::span<const Sighting> Sightings(int t) const {
    return std::span(sightings_).subspan(starts_[t], starts_[t + 1] - starts_[t]);
  }
  View Forces(int t) { return forces_.Rows(t, 1).Reshaped(3, points_); }
  Vec3 Position(int t, int j) const { return PointOf(positions_.Rows(3 * t, 3), j); }
  bool Moves(int unknown) const {
    return unknown < kPoseSize ? options_.move_poses : unknown > kPoseSize && options_.move_weights;
  }

  Matrix WeightsOf(const Step& step) const {
    Matrix weights(frames_, terms_);
    for (int t = 0; t < frames_; ++t) std::copy_n(step.frames[t] + kPoseSize, terms_, weights[t]);
    return weights;
  }

  // Carries a force on the film back to the point and to the frame's pose.
  void Pull(int t, const Sighting& s, Vec2 pull, double* frame) {
    const Vec3 force = s.Back(pull);
    const Vec3 position = Position(t, s.point);
    const Vec3 torque = Cross(position, force);
    SetPoint(Forces(t), s.point, force);
    frame[0] += torque.x;
    frame[1] += torque.y;
    frame[2] += torque.z;
    frame[3] += Dot(position, force);
    frame[4] += s.by_offset * pull.x;
    frame[5] += s.by_offset * pull.y;
  }

  // Carries the forces on the points back to the weights and the basis. Penalties spare the mean.
  void Gather(Step& out) {
    Matrix mean = Matrix(1, frames_, 1) * forces_;
    AddScaled(forces_, 1, penalties_);
    out.basis = Transposed(mode_weights_) * forces_;
    Copy(mean, out.basis);
    const Matrix weights = forces_ * Transposed(model_.basis);
    for (int t = 0; t < frames_; ++t) std::copy_n(weights[t], terms_, out.frames[t] + kPoseSize);
  }

  // The damped Gauss-Newton matrix times `step`.
  Step Apply(const Step& step) {
    const Matrix weights = WeightsOf(step);
    Multiply(model_.weights, step.basis, penalties_);
    Multiply(weights, model_.basis, penalties_, 1, 1);
    std::ranges::fill(forces_.values(), 0);
    Step out{Matrix(frames_, kPoseSize + terms_), {}};
    for (int t = 0; t < frames_; ++t) {
      const ConstView motions = penalties_.Rows(t, 1).Reshaped(3, points_);
      const Vec3 turn = PointOf({step.frames[t], 3, 1}, 0);
      const double growth = step.frames[t][3];
      const Vec2 shift = {step.frames[t][4], step.frames[t][5]};
      std::array<double, kPoseSize> pose{};
      for (const Sighting& s : Sightings(t)) {
        const Vec3 position = Position(t, s.point);
        const Vec3 motion = PointOf(motions, s.point) + Cross(turn, position) + growth * position;
        Pull(t, s, s.Along(motion) + s.by_offset * shift, pose.data());
      }
      std::ranges::copy(pose, out.frames[t]);
    }
    std::ranges::fill(penalties_.values(), 0);
    if (terms_ > 1) {
      AddPenaltyForces(*smoothness_, weights, model_.basis, penalties_);
      AddPenaltyForces(*smoothness_, mode_weights_, step.basis, penalties_);
    }
    Gather(out);
    for (const auto part : {&Step::frames, &Step::basis}) {
      for (std::size_t i = 0; i < (out.*part).values().size(); ++i) {
        (out.*part).values()[i] += (damping_.*part).values()[i] * (step.*part).values()[i];
      }
    }
    return out;
  }

  // Adds damping to a block's diagonal, notes it, and inverts the block.
  static void DampAndInvert(View block, double damping, double* added) {
    const double least = 1e-10 * Trace(block) + 1e-300;
    for (int i = 0; i < block.rows; ++i) block[i][i] += added[i] = damping * block[i][i] + least;
    Invert(block);
  }

  // Inverts each frame's and each point's own block of the damped matrix.
  void Precondition(double damping) {
    const int size = kPoseSize + terms_;
    const double stiffness =
        smoothness_->size + 2 * smoothness_->temporal + smoothness_->spatial / 3;
    const Matrix gram = model_.basis * Transposed(model_.basis);
    damping_.frames = Matrix(frames_, size);
    frame_blocks_ = Matrix(frames_, size * size);
    Matrix jacobian(2 * points_, size);
    Matrix metrics(points_, 9);
    Matrix sums(terms_ * terms_, 9 * points_);
    for (int t = 0; t < frames_; ++t) {
      std::ranges::fill(metrics.values(), 0);
      int row = 0;
      for (const Sighting& s : Sightings(t)) {
        const Vec3 position = Position(t, s.point);
        for (const Vec3 d : {s.dx, s.dy}) {
          double* out = s.WritePoseRates(row % 2, position, jacobian[row]);
          ++row;
          for (int k = 0; k < terms_; ++k) {
            out[k] = Dot(d, PointOf(model_.basis.Rows(k, 1).Reshaped(3, points_), s.point));
          }
          for (int a = 0; a < 3; ++a) {
            double* metric = metrics[s.point] + 3 * a;
            SetPoint({metric, 3, 1}, 0, PointOf({metric, 3, 1}, 0) + d[a] * d);
          }
        }
      }
      const ConstView weights = model_.weights.Rows(t, 1);
      Multiply((Transposed(weights) * weights).Reshaped(terms_ * terms_, 1),
               metrics.Reshaped(1, 9 * points_), sums, 1, 1);
      const View block = frame_blocks_.Rows(t, 1).Reshaped(size, size);
      Multiply(Transposed(jacobian.Rows(0, row)), jacobian.Rows(0, row), block);
      for (int i = 0; i < size * size; ++i) {
        const int k = i / size - kPoseSize;
        const int l = i % size - kPoseSize;
        if (k > 0 && l > 0) block.data[i] += stiffness * gram[k][l];
        if (i / size != i % size && !(Moves(i / size) && Moves(i % size))) block.data[i] = 0;
      }
      DampAndInvert(block, damping, damping_.frames[t]);
      for (int i = 0; i < size; ++i) block[i][i] *= Moves(i);
    }
    PreconditionPoints(sums, stiffness, damping);
  }

  // Row (k, l) of `sums` has each point's 3 by 3 block between terms k and l.
  void PreconditionPoints(const Matrix& sums, double stiffness, double damping) {
    const int size = 3 * terms_;
    const Matrix gram = Transposed(mode_weights_) * mode_weights_;
    Matrix added(points_, size);
    point_blocks_ = Matrix(points_, size * size);
    for (int j = 0; j < points_; ++j) {
      const View block = point_blocks_.Rows(j, 1).Reshaped(size, size);
      for (int i = 0; i < size; ++i) {
        for (int l = 0; l < terms_; ++l) {
          std::copy_n(sums[i / 3 * terms_ + l] + 9 * j + i % 3 * 3, 3, block[i] + 3 * l);
          block[i][3 * l + i % 3] += stiffness * gram[i / 3][l];
        }
      }
      DampAndInvert(block, damping, added[j]);
    }
    damping_.basis = TransposedCopy(added);
  }

  static Matrix ApplyBlocks(const Matrix& blocks, const Matrix& vectors) {
    const int size = vectors.cols();
    Matrix result(vectors.rows(), size);
    for (int n = 0; n < vectors.rows(); ++n) {
      const ConstView block = blocks.Rows(n, 1).Reshaped(size, size);
      for (int i = 0; i < size; ++i) result[n][i] = Dot(block.Rows(i, 1), vectors.Rows(n, 1));
    }
    return result;
  }

  Step Preconditioned(const Step& step) const {
    const Matrix by_point = TransposedCopy(step.basis.Reshaped(3 * terms_, points_));
    const Matrix basis = TransposedCopy(ApplyBlocks(point_blocks_, by_point));
    return {ApplyBlocks(frame_blocks_, step.frames), Matrix(basis.Reshaped(terms_, 3 * points_))};
  }

  const Smoothness* smoothness_;
  AdjustOptions options_;
  LowRankModel model_;
  int frames_;
  int points_;
  int terms_;
  Matrix mode_weights_;  // With 0 for the mean.
  Matrix positions_;
  Matrix forces_;     // Scratch: on each point, from the images.
  Matrix penalties_;  // Scratch: likewise from the penalties.
  std::vector<Sighting> sightings_;
  std::vector<std::size_t> starts_;
  double cost_ = 0;
  Step gradient_;
  Step damping_;
  Matrix frame_blocks_;
  Matrix point_blocks_;
};

}  // namespace

double Adjust(const Tracks& tracks, const Lens& lens, const Smoothness& smoothness,
              const AdjustOptions& options, LowRankModel& model, Progress& progress) {
  const Linearization best = LevenbergMarquardt(
      {.max_steps = options.max_steps,
       .tolerance = options.tolerance,
       .first_damping = 1e-3,
       .rise = 10,
       .fall = 4,
       .least_damping = 1e-6},
      Linearization(tracks, lens, smoothness, options, std::move(model)), &Linearization::cost,
      [&](Linearization& current, double damping) {
        progress.ThrowIfCancelled();
        return Linearization(tracks, lens, smoothness, options, current.Stepped(damping));
      });
  model = best.model();
  return best.cost();
}

}  // namespace rotofold::lift
