#include "lift/shape_space.h"

#include <algorithm>
#include <numbers>

#include "base/error.h"
#include "base/parallel.h"
#include "lift/decompose.h"
#include "solver/levenberg_marquardt.h"

namespace rotofold::lift {
namespace {

constexpr int kStartingViews = 14;
constexpr int kRigidSteps = 6;
// The best few rigid poses go on, since the best may be the wrong side of a deformed shape.
constexpr int kPosesKept = 3;
constexpr double kSamePose = 2.9;  // The trace of a turn of 18 degrees.
constexpr int kSteps = 15;
constexpr double kTolerance = 1e-5;
// Of the shape's radius. Tracks are never quite as good as those that the space was learned from.
constexpr double kLeastNoise = 2e-3;

Matrix Deviations(const Shapes& shapes, ConstView mean) {
  Matrix deviations(shapes.positions.Reshaped(shapes.num_frames(), 3 * shapes.num_points()));
  for (int t = 0; t < deviations.rows(); ++t) AddScaled(deviations.Rows(t, 1), -1, mean);
  return deviations;
}

struct Fit {
  Pose pose;
  Matrix weights;  // One row, starting with the mean's 1. It may stop short of the last modes.
  double cost = 0;
};

// Gauss-Newton on one frame.
class FrameFitter {
 public:
  FrameFitter(const Tracks& tracks, int t, const Lens& lens, const ShapeSpace& space)
      : lens_(lens) {
    std::vector<int> seen;
    for (int j = 0; j < tracks.num_points(); ++j) {
      if (!tracks.Sees(t, j)) continue;
      seen.push_back(j);
      film_.push_back(lens.ToFilm(tracks.At(t, j)));
    }
    basis_ = Matrix(space.basis.rows(), static_cast<int>(seen.size()));
    for (int row = 0; row < basis_.rows(); ++row) {
      for (int i = 0; i < basis_.cols(); ++i) basis_[row][i] = space.basis[row][seen[i]];
    }
    const double radius = std::sqrt(SquaredNorm(space.basis.Rows(0, 3)) / space.basis.cols());
    least_noise_ = std::max(space.noise, kLeastNoise * radius);
  }

  Fit Best() {
    std::vector<Fit> rigid;
    for (int i = 0; i < kStartingViews; ++i) {
      // A spiral spreads the lines of sight evenly over the sphere.
      const double z = 1 - (2 * i + 1.0) / kStartingViews;
      const double angle = i * std::numbers::pi * (3 - std::sqrt(5.0));
      const double across = std::sqrt(1 - z * z);
      const Pose pose = Facing({across * std::cos(angle), across * std::sin(angle), z});
      rigid.push_back(Refine({pose, Matrix(1, 1, 1)}, kRigidSteps));
    }
    std::ranges::sort(rigid, {}, &Fit::cost);
    prior_ = std::pow(least_noise_ * rigid[0].pose.scale, 2);

    std::vector<Mat3> tried;
    std::vector<Fit> fits;
    for (const Fit& start : rigid) {
      const auto same = [&](const Mat3& r) {
        return Trace(Transposed(r) * start.pose.rotation) > kSamePose;
      };
      if (tried.size() == kPosesKept || std::ranges::any_of(tried, same)) continue;
      tried.push_back(start.pose.rotation);
      Fit fit{start.pose, Matrix(1, basis_.rows() / 3)};
      fit.weights[0][0] = 1;
      fits.push_back(Refine(std::move(fit), kSteps));
    }
    Fit best = *std::ranges::min_element(fits, {}, &Fit::cost);
    // Noisier tracks than the space expects must lean on it harder.
    const double freedom = 2.0 * basis_.cols() - kPoseSize - (best.weights.cols() - 1);
    const double noise = SquaredNorm(Residuals(best, nullptr)) / std::max(freedom, 1.0);
    if (noise <= prior_) return best;
    prior_ = noise;
    return Refine(std::move(best), kSteps);
  }

 private:
  // The pose that looks along `sight`, with the best roll, scale and offset.
  Pose Facing(Vec3 sight) const {
    const Mat3 view = RotationOntoZ(sight);
    const int count = basis_.cols();
    const auto flat = [&](int i) {
      const Vec3 p = view * PointOf(basis_, i);
      return Vec2{p.x, p.y};
    };
    Vec2 from;
    Vec2 to;
    for (int i = 0; i < count; ++i) {
      from += flat(i) / count;
      to += film_[i] / count;
    }
    Vec2 turn;
    double from_size = 1e-300;
    double to_size = 0;
    for (int i = 0; i < count; ++i) {
      turn += Vec2{Dot(flat(i) - from, film_[i] - to), Cross(flat(i) - from, film_[i] - to)};
      from_size += SquaredLength(flat(i) - from);
      to_size += SquaredLength(film_[i] - to);
    }
    const Mat3 roll = RotationFromVector({0, 0, std::atan2(turn.y, turn.x)});
    const double scale = std::sqrt(to_size / from_size);
    const Vec3 middle = scale * (roll * Vec3{from.x, from.y, 0});
    return {roll * view, scale, to - Vec2{middle.x, middle.y}};
  }

  Matrix Residuals(const Fit& fit, Matrix* jacobian) const {
    const int count = basis_.cols();
    const int terms = fit.weights.cols();
    const Matrix shape = fit.weights * basis_.Reshaped(terms, 3 * count);
    Matrix residuals(2 * count, 1);
    for (int i = 0; i < count; ++i) {
      const Vec3 point = PointOf(shape.Reshaped(3, count), i);
      const Projection p(lens_, fit.pose, point);
      residuals[2 * i][0] = p.film.x - film_[i].x;
      residuals[2 * i + 1][0] = p.film.y - film_[i].y;
      for (int axis = 0; jacobian && axis < 2; ++axis) {
        double* row = p.WritePoseRates(axis, point, (*jacobian)[2 * i + axis]);
        for (int k = 1; k < terms; ++k) {
          *row++ = Dot(axis == 0 ? p.dx : p.dy, PointOf(basis_.Rows(3 * k, 3), i));
        }
      }
    }
    return residuals;
  }

  double Cost(const Fit& fit) const {
    return SquaredNorm(Residuals(fit, nullptr)) + prior_ * (SquaredNorm(fit.weights) - 1);
  }

  Fit Stepped(const Fit& fit, double damping) const {
    const int size = kPoseSize + fit.weights.cols() - 1;
    Matrix jacobian(2 * basis_.cols(), size);
    const Matrix residuals = Residuals(fit, &jacobian);
    Matrix normal = Transposed(jacobian) * jacobian;
    Matrix gradient = Transposed(jacobian) * residuals;
    const double least = 1e-12 * Trace(normal);
    for (int i = 0; i < size; ++i) {
      normal[i][i] += damping * normal[i][i] + least + (i < kPoseSize ? 0 : prior_);
      if (i >= kPoseSize) gradient[i][0] += prior_ * fit.weights[0][i - kPoseSize + 1];
    }
    Matrix change = Inverse(normal) * gradient;
    Scale(change, -1);
    const double* c = change[0];
    Fit trial{fit.pose.Moved(c), fit.weights};
    for (int i = kPoseSize; i < size; ++i) trial.weights[0][i - kPoseSize + 1] += c[i];
    trial.cost = Cost(trial);
    return trial;
  }

  Fit Refine(Fit fit, int steps) const {
    fit.cost = Cost(fit);
    return LevenbergMarquardt({steps, kTolerance}, std::move(fit), &Fit::cost,
                              std::bind_front(&FrameFitter::Stepped, this));
  }

  Lens lens_;
  std::vector<Vec2> film_;
  Matrix basis_;  // Of the seen points.
  double least_noise_ = 0;
  double prior_ = 0;  // The tracks' variance, in squared pixels, which weighs the weights' prior.
};

}  // namespace

ShapeSpace LearnShapeSpace(const Shapes& shapes, int max_modes, double lost) {
  const int frames = shapes.num_frames();
  const int points = shapes.num_points();
  Matrix mean(3, points);
  Multiply(Matrix(1, frames, 1.0 / frames), shapes.positions.Reshaped(frames, 3 * points), mean);
  const Matrix deviations = Deviations(shapes, mean);
  Spectrum spectrum = LeadingSingular(deviations, std::max(max_modes, 1));
  double left = SquaredNorm(deviations);
  const double allowed = lost * SquaredNorm(shapes.positions);
  int modes = 0;
  for (; modes < std::min<int>(max_modes, spectrum.values.size()) && left > allowed; ++modes) {
    left -= std::pow(spectrum.values[modes], 2);
    Scale(spectrum.vectors.Rows(modes, 1), spectrum.values[modes] / std::sqrt(frames));
  }
  return {shapes.points, Stacked(mean, spectrum.vectors.Reshaped(3 * modes, points)),
          std::sqrt(std::max(left, 0.0) / deviations.values().size())};
}

Matrix WeightsIn(const ShapeSpace& space, const Shapes& shapes) {
  Matrix modes(
      space.basis.Rows(3, 3 * space.modes()).Reshaped(space.modes(), 3 * shapes.num_points()));
  for (int k = 0; k < modes.rows(); ++k) Scale(modes.Rows(k, 1), 1 / SquaredNorm(modes.Rows(k, 1)));
  return Deviations(shapes, space.basis.Rows(0, 3)) * Transposed(modes);
}

Tracks WithPoints(const Tracks& tracks, const std::vector<int>& points, std::string_view owner) {
  Tracks result(tracks.frames, points);
  for (int j = 0; j < tracks.num_points(); ++j) {
    const auto found = std::ranges::lower_bound(points, tracks.points[j]);
    if (found == points.end() || *found != tracks.points[j]) {
      throw Error("point {} is tracked, but {} has no such point", tracks.points[j], owner);
    }
    for (int t = 0; t < tracks.num_frames(); ++t) {
      if (tracks.Sees(t, j))
        result.Set(t, static_cast<int>(found - points.begin()), tracks.At(t, j));
    }
  }
  return result;
}

Reconstruction FitShapeSpace(const Tracks& tracks, const Lens& lens, const ShapeSpace& space,
                             Progress& progress) {
  const Tracks matched = WithPoints(tracks, space.points, "the model");
  // A pose turns about the origin, which must therefore be in the object.
  ShapeSpace centered = space;
  CenterRows(centered.basis.Rows(0, 3));
  if (!std::isnormal(SquaredNorm(centered.basis.Rows(0, 3))) ||
      !std::isfinite(SquaredNorm(centered.basis) + space.noise * space.noise)) {
    throw Error("the known shape has all its points in one place, or is too large");
  }
  Reconstruction result(matched, lens);
  result.modes = space.modes();
  progress.AddWork(matched.num_frames());
  ParallelFor(matched.num_frames(), [&](int t) {
    const Fit fit = FrameFitter(matched, t, lens, centered).Best();
    result.poses[t] = fit.pose;
    Multiply(fit.weights, centered.basis.Reshaped(space.modes() + 1, 3 * matched.num_points()),
             result.shapes[t]);
    progress.Advance();
  });
  return result;
}

}  // namespace rotofold::lift
