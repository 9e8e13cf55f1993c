#include "lift/factorization.h"

#include <algorithm>

#include "lift/decompose.h"

namespace rotofold::lift {
namespace {

// Of the first singular value. Tracks are commonly written with six digits.
constexpr double kRounding = 1e-5;

constexpr std::array kSearchRanks = {3, 6, 9, 12, 18, 27};
constexpr int kLastRankWithNewStarts = 12;
constexpr int kNewStarts = 8;
constexpr int kStartsCarried = 2;
constexpr int kSearchFrames = 160;
constexpr int kSearchSteps = 20;
// How firmly the scale is held: to a constant, or loosely to the size of the image.
constexpr double kSteadyScaleWeight = 0.5;
constexpr double kFreeScaleWeight = 0.05;
// A free scale always fits a little better, and must do this much better to be believed.
constexpr double kFreeScaleGain = 0.5;

// The leading weights, scaled so that a blend of unit length gives rows of about unit length.
Matrix UnitWeights(const Factorization& factorization, int rank) {
  Matrix result(factorization.weights.rows(), rank);
  const double size = std::sqrt(result.rows() / 2.0);
  for (int row = 0; row < result.rows(); ++row) {
    for (int k = 0; k < rank; ++k) {
      result[row][k] = size * factorization.weights[row][k] / factorization.strengths[k];
    }
  }
  return result;
}

Vec3 RowOf(const Matrix& rows, int i) { return {rows[i][0], rows[i][1], rows[i][2]}; }

std::vector<Pose> PosesFromRows(const Matrix& rows) {
  std::vector<Pose> poses(rows.rows() / 2);
  double mean_scale = 0;
  for (int t = 0; t < std::ssize(poses); ++t) {
    const Vec3 a = RowOf(rows, 2 * t);
    const Vec3 b = RowOf(rows, 2 * t + 1);
    poses[t].rotation = NearestRotation({a, b, {}});
    poses[t].scale = Dot(poses[t].rotation[0], a) + Dot(poses[t].rotation[1], b);
    mean_scale += poses[t].scale / poses.size();
  }
  for (Pose& pose : poses) pose.scale = std::max(pose.scale / mean_scale, kRounding);
  return poses;
}

// The blend (3 by 3) from the least-squares solution for its Gram matrix.
Matrix LinearBlend(const Matrix& weights) {
  const int frames = weights.rows() / 2;
  Matrix system(3 * frames, 9);
  Matrix targets(3 * frames, 1);
  for (int t = 0; t < frames; ++t) {
    const double* a = weights[2 * t];
    const double* b = weights[2 * t + 1];
    for (int i = 0; i < 9; ++i) {
      system[3 * t][i] = a[i / 3] * a[i % 3];
      system[3 * t + 1][i] = b[i / 3] * b[i % 3];
      system[3 * t + 2][i] = (a[i / 3] * b[i % 3] + b[i / 3] * a[i % 3]) / 2;
    }
    targets[3 * t][0] = targets[3 * t + 1][0] = 1;
  }
  Matrix normal = Transposed(system) * system;
  AddToDiagonal(normal, 1e-10 * Trace(normal));
  const Matrix gram = Inverse(normal) * (Transposed(system) * targets);
  Spectrum spectrum = SymmetricEigen(gram.Reshaped(3, 3));
  for (int i = 0; i < 3; ++i) {
    Scale(spectrum.vectors.Rows(i, 1), std::sqrt(std::abs(spectrum.values[i])));
  }
  return TransposedCopy(spectrum.vectors);
}

struct Blend {
  Matrix matrix;  // Patterns by 3.
  double cost = 0;
};

// For each frame: the difference of its rows' squared lengths, their overlap, and their size.
Matrix BlendResiduals(const Matrix& rows, double scale_weight) {
  Matrix residuals(3 * rows.rows() / 2, 1);
  for (int t = 0; t < rows.rows() / 2; ++t) {
    const Vec3 a = RowOf(rows, 2 * t);
    const Vec3 b = RowOf(rows, 2 * t + 1);
    SetPoint(residuals.Rows(3 * t, 3), 0,
             {Dot(a, a) - Dot(b, b), 2 * Dot(a, b), scale_weight * (Dot(a, a) + Dot(b, b) - 2)});
  }
  return residuals;
}

Blend RefineBlend(const Matrix& weights, Matrix start, double scale_weight) {
  const int unknowns = 3 * weights.cols();
  const auto evaluate = [&](Matrix matrix) {
    const double cost = SquaredNorm(BlendResiduals(weights * matrix, scale_weight));
    return Blend{std::move(matrix), cost};
  };
  Blend best = evaluate(std::move(start));
  Matrix jacobian(3 * weights.rows() / 2, unknowns);
  double damping = 1e-3;
  for (int step = 0; step < kSearchSteps; ++step) {
    const Matrix rows = weights * best.matrix;
    for (int t = 0; t < weights.rows() / 2; ++t) {
      for (int i = 0; i < unknowns; ++i) {
        const double u = 2 * weights[2 * t][i / 3];
        const double v = 2 * weights[2 * t + 1][i / 3];
        const double a = rows[2 * t][i % 3];
        const double b = rows[2 * t + 1][i % 3];
        SetPoint(jacobian.Rows(3 * t, 3), i,
                 {u * a - v * b, u * b + v * a, scale_weight * (u * a + v * b)});
      }
    }
    const Matrix normal = Transposed(jacobian) * jacobian;
    const Matrix gradient = Transposed(jacobian) * BlendResiduals(rows, scale_weight);
    for (;; damping *= 8) {
      if (damping > 1e3) return best;
      Matrix damped = normal;
      AddToDiagonal(damped, damping * Trace(normal) / unknowns);
      Matrix matrix = best.matrix;
      Multiply(Inverse(damped), gradient, matrix, -1, 1);
      Blend trial = evaluate(std::move(matrix));
      if (trial.cost < best.cost) {
        best = std::move(trial);
        break;
      }
    }
    damping = std::max(damping / 5, 1e-10);
  }
  return best;
}

// Frames spread evenly through the shot, each scaled to the same size if `equalize` is set.
Matrix SearchWeights(const Factorization& factorization, int rank, bool equalize) {
  const Matrix all = UnitWeights(factorization, rank);
  const int frames = all.rows() / 2;
  const int count = std::min(frames, kSearchFrames);
  const double mean_size = SquaredNorm(factorization.weights) / frames;
  Matrix chosen(2 * count, rank);
  for (int i = 0; i < count; ++i) {
    const int t = i * frames / count;
    const double size = SquaredNorm(factorization.weights.Rows(2 * t, 2));
    AddScaled(chosen.Rows(2 * i, 2), equalize ? std::sqrt(mean_size / size) : 1,
              all.Rows(2 * t, 2));
  }
  return chosen;
}

// The cameras' rows, two for each frame.
Matrix SearchRows(const Factorization& factorization, bool free_scale) {
  // Each pattern adds three unknowns, and each frame two firm equations.
  const int max_rank = std::clamp(factorization.weights.rows() / 6, 3, factorization.rank());
  const double scale_weight = free_scale ? kFreeScaleWeight : kSteadyScaleWeight;
  std::vector<Blend> best = {{LinearBlend(SearchWeights(factorization, 3, free_scale))}};
  int rank = 0;
  for (const int next : kSearchRanks) {
    if (rank == max_rank) break;
    rank = std::min(next, max_rank);
    const Matrix weights = SearchWeights(factorization, rank, free_scale);
    for (Blend& blend : best) {
      blend = RefineBlend(weights, Stacked(blend.matrix, Matrix(rank - blend.matrix.rows(), 3)),
                          scale_weight);
    }
    for (int i = 0; rank <= kLastRankWithNewStarts && i < kNewStarts; ++i) {
      Matrix start = RandomMatrix(rank, 3, rank * kNewStarts + i);
      Scale(start, 1 / std::sqrt(rank));
      // A loose scale lets a poor start shrink to nothing.
      Blend blend = RefineBlend(weights, std::move(start), kSteadyScaleWeight);
      if (free_scale) blend = RefineBlend(weights, std::move(blend.matrix), scale_weight);
      best.push_back(std::move(blend));
    }
    std::ranges::sort(best, {}, &Blend::cost);
    best.resize(std::min<int>(best.size(), kStartsCarried));
  }
  return UnitWeights(factorization, rank) * best[0].matrix;
}

// How far the rows are from scaled rotations, whatever their scale.
double Distortion(const Matrix& rows) {
  const Matrix residuals = BlendResiduals(rows, 0);
  double sum = 0;
  for (int t = 0; t < rows.rows() / 2; ++t) {
    sum += SquaredNorm(residuals.Rows(3 * t, 3)) / std::pow(SquaredNorm(rows.Rows(2 * t, 2)), 2);
  }
  return std::sqrt(sum);
}

}  // namespace

Factorization::Factorization(ConstView images, int max_rank) {
  Spectrum spectrum = LeadingSingular(images, std::min(max_rank + 1, images.cols - 1));
  const std::vector<double>& values = spectrum.values;
  const int kept = std::min<int>(
      max_rank, std::ranges::count_if(values, [&](double s) { return s > kRounding * values[0]; }));
  patterns = Matrix(spectrum.vectors.Rows(0, kept));
  weights = images * Transposed(patterns);
  strengths.assign(values.begin(), values.begin() + kept);
  weakest = values[std::min<int>(kept, values.size() - 1)];
}

std::vector<Pose> RigidPoses(const Factorization& factorization) {
  const Matrix weights = UnitWeights(factorization, 3);
  return PosesFromRows(weights * LinearBlend(weights));
}

std::vector<Pose> DeformingPoses(const Factorization& factorization) {
  const Matrix steady = SearchRows(factorization, false);
  const Matrix free = SearchRows(factorization, true);
  return PosesFromRows(Distortion(free) < kFreeScaleGain * Distortion(steady) ? free : steady);
}

Matrix RigidShape(ConstView images, const std::vector<Pose>& poses) {
  Matrix cameras(images.rows, 3);
  for (int row = 0; row < images.rows; ++row) {
    const Pose& pose = poses[row / 2];
    SetPoint(cameras.Rows(row, 1).Reshaped(3, 1), 0, pose.scale * pose.rotation[row % 2]);
  }
  Matrix normal = Transposed(cameras) * cameras;
  AddToDiagonal(normal, 1e-6 * Trace(normal));
  return Inverse(normal) * (Transposed(cameras) * images);
}

}  // namespace rotofold::lift
