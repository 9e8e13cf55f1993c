#include "lift/patch_model.h"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "base/error.h"
#include "lift/decompose.h"
#include "lift/neighbours.h"

namespace rotofold::lift {
namespace {

constexpr int kPatchPoints = 12;
constexpr int kTerms = 6;
// In radii. No surface is tracked, and no reference measured, much better than this.
constexpr double kLeastNoise = 0.01;
constexpr double kMaxSamples = 20'000;

constexpr int kBends = 40;
constexpr double kBendSlope = 0.6;  // Radians.
constexpr int kBendSegments = 64;

// Terms by points.
Matrix Monomials(ConstView rest) {
  Matrix terms(kTerms, rest.cols);
  for (int j = 0; j < rest.cols; ++j) {
    const double u = rest[0][j];
    const double v = rest[1][j];
    int k = 0;
    for (const double term : {1.0, u, v, u * u, u * v, v * v}) terms[k++][j] = term;
  }
  return terms;
}

Matrix Gathered(ConstView shape, const std::vector<int>& points) {
  Matrix result(3, static_cast<int>(points.size()));
  for (int i = 0; i < result.cols(); ++i) SetPoint(result, i, PointOf(shape, points[i]));
  CenterRows(result);
  return result;
}

void Transform(const Mat3& turn, double scale, View shape) {
  for (int j = 0; j < shape.cols; ++j) SetPoint(shape, j, scale * (turn * PointOf(shape, j)));
}

}  // namespace

Matrix Patch::Aligned(ConstView shape, Mat3& turn) const {
  Matrix result = Gathered(shape, points);
  turn = NearestRotation(Correlation(rest, result));
  Transform(turn, 1 / radius, result);
  return result;
}

std::vector<Patch> MakePatches(ConstView shape) {
  std::vector<Patch> patches;
  for (std::vector<int>& points : Neighbourhoods(shape, kPatchPoints)) {
    Matrix rest = Gathered(shape, points);
    const double radius = std::sqrt(SquaredNorm(rest) / rest.cols());
    if (radius == 0) continue;
    Transform(PrincipalAxes(rest), 1 / radius, rest);
    patches.push_back({std::move(points), radius, std::move(rest)});
  }
  if (patches.empty()) throw Error("the shape has all its points in one place");
  return patches;
}

PatchModel::PatchModel(const Shapes& examples) : covariance_(3 * kTerms, 3 * kTerms) {
  if (examples.num_frames() < 2 || examples.num_points() < kMinPoints) {
    throw Error("the examples need at least 2 frames, the first at rest, and {} points",
                kMinPoints);
  }
  const std::vector<Patch> patches = MakePatches(examples[0]);
  const int stride = static_cast<int>(
      std::ceil(static_cast<double>(patches.size()) * examples.num_frames() / kMaxSamples));
  double samples = 0;
  double freedom = 0;
  for (int i = 0; i < std::ssize(patches); ++i) {
    const Patch& patch = patches[i];
    const Matrix terms = Monomials(patch.rest);
    Matrix normal = terms * Transposed(terms);
    AddToDiagonal(normal, 1e-2);
    const Matrix solver = Transposed(terms) * Inverse(normal);
    for (int t = 1 + i % stride; t < examples.num_frames(); t += stride) {
      Mat3 turn;
      Matrix displacement = patch.Aligned(examples[t], turn);
      AddScaled(displacement, -1, patch.rest);
      const Matrix coefficients = displacement * solver;
      const ConstView row = coefficients.Reshaped(1, 3 * kTerms);
      Multiply(Transposed(row), row, covariance_, 1, 1);
      Multiply(coefficients, terms, displacement, -1, 1);
      along_ += SquaredNorm(displacement.Rows(0, 2)) / 2;
      across_ += SquaredNorm(displacement.Rows(2, 1));
      samples += 1;
      freedom += std::max(terms.cols() - kTerms, 1);
    }
  }
  Scale(covariance_, 1 / samples);
  along_ = along_ / freedom + kLeastNoise * kLeastNoise;
  across_ = across_ / freedom + kLeastNoise * kLeastNoise;
}

Matrix PatchModel::Precision(const Patch& patch) const {
  const int count = patch.rest.cols();
  const Matrix terms = Monomials(patch.rest);
  Matrix fields(3 * kTerms, 3 * count);
  Matrix motions(6, 3 * count);
  for (int axis = 0; axis < 3; ++axis) {
    for (int k = 0; k < kTerms; ++k) {
      std::copy_n(terms[k], count, fields[axis * kTerms + k] + axis * count);
    }
    std::fill_n(motions[axis] + axis * count, count, 1.0);
    const View turn = motions.Rows(3 + axis, 1).Reshaped(3, count);
    for (int j = 0; j < count; ++j)
      SetPoint(turn, j, Cross(kIdentity3[axis], PointOf(patch.rest, j)));
  }
  Matrix covariance = Transposed(fields) * (covariance_ * fields);
  for (int i = 0; i < 3 * count; ++i) covariance[i][i] += i < 2 * count ? along_ : across_;
  // A vast variance is no constraint at all.
  Multiply(Transposed(motions), motions, covariance, 1e4, 1);
  return Inverse(covariance);
}

Shapes BentExamples(ConstView shape) {
  const int count = shape.cols;
  Shapes examples{std::vector<int>(kBends + 1), std::vector<int>(count),
                  Matrix(3 * (kBends + 1), count)};
  std::iota(examples.frames.begin(), examples.frames.end(), 0);
  std::iota(examples.points.begin(), examples.points.end(), 0);
  Copy(shape, examples[0]);
  CenterRows(examples[0]);
  Transform(PrincipalAxes(shape), 1, examples[0]);
  double reach = 0;
  for (int j = 0; j < count; ++j) reach = std::max(reach, Length(PointOf(examples[0], j)));

  const Matrix draws = RandomMatrix(kBends + 1, 3, 1);
  for (int t = 1; t <= kBends; ++t) {
    // The sheet's section along x is a curve whose slope is a wave, and its length is kept.
    const auto frame = [&](double x) {
      const double slope =
          kBendSlope * draws[t][0] * std::sin((2 + draws[t][1]) * x / reach + 2 * draws[t][2]);
      return RotationFromVector({0, slope, 0});
    };
    const Mat3 spin = RotationFromVector({0, 0, std::numbers::pi * t / kBends});
    for (int j = 0; j < count; ++j) {
      const Vec3 p = spin * PointOf(examples[0], j);
      Vec3 bent = frame(p.x) * Vec3{0, p.y, p.z};
      for (int i = 0; i < kBendSegments; ++i) {
        bent += frame(p.x * (i + 0.5) / kBendSegments) * Vec3{p.x / kBendSegments, 0, 0};
      }
      SetPoint(examples[t], j, bent);
    }
  }
  return examples;
}

}  // namespace rotofold::lift
