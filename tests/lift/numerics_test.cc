#include <numeric>

#include <gtest/gtest.h>

#include "lift/chain.h"
#include "lift/complete.h"
#include "lift/decompose.h"
#include "lift/mesh.h"
#include "lift/neighbours.h"
#include "lift/orbit.h"
#include "scenes/generate.h"
#include "support/errors.h"

namespace rotofold::lift {
namespace {

double Distance(ConstView a, ConstView b) {
  Matrix difference(a);
  AddScaled(difference, -1, b);
  return std::sqrt(SquaredNorm(difference));
}

Matrix Block(const Matrix& whole, int row, int col, int size) {
  Matrix block(size, size);
  for (int i = 0; i < size; ++i) std::copy_n(whole[row * size + i] + col * size, size, block[i]);
  return block;
}

TEST(Decompose, InvertsSmallAndLargeMatricesAndRefusesIndefiniteOnes) {
  for (const int size : {1, 4, 30}) {
    const Matrix root = RandomMatrix(size, 2 * size, 1);
    Matrix a = root * Transposed(root);
    EXPECT_LT(Distance(a * Inverse(a), Identity(size)), 1e-10);
    a[size - 1][size - 1] = -1;
    EXPECT_THAT([&] { Invert(a); }, FailsWith("degenerate"));
  }
}

TEST(Decompose, LeadingSingularFindsAPlantedSpectrum) {
  Matrix left = OrthonormalRows(RandomMatrix(40, 90, 1));
  const Matrix right = OrthonormalRows(RandomMatrix(40, 70, 2));
  for (int i = 0; i < 40; ++i) Scale(left.Rows(i, 1), std::pow(0.7, i));
  const Spectrum spectrum = LeadingSingular(Transposed(left) * right, 5);
  for (int i = 0; i < 5; ++i) {
    EXPECT_NEAR(spectrum.values[i], std::pow(0.7, i), 1e-9);
    EXPECT_NEAR(std::abs(Dot(spectrum.vectors.Rows(i, 1), right.Rows(i, 1))), 1, 1e-9);
  }
}

TEST(Chain, GivesTheMomentsOfTheDenseInverse) {
  constexpr int kFrames = 5;
  constexpr int kSize = 3;
  Matrix root = RandomMatrix(kFrames * kSize, kFrames * kSize, 1);
  for (int i = 0; i < root.rows(); ++i) {
    for (int j = 0; j < root.cols(); ++j)
      root[i][j] *= i / kSize == j / kSize || i / kSize == j / kSize + 1;
  }
  Matrix precision = Transposed(root) * root;
  AddToDiagonal(precision, 1);
  const Matrix right = RandomMatrix(1, kFrames * kSize, 2);
  Chain chain(kFrames, kSize, 1, true);
  Copy(right, chain.vectors);
  for (int t = 0; t < kFrames; ++t) {
    Copy(Block(precision, t, t, kSize), chain.Diagonal(t));
    if (t > 0) Copy(Block(precision, t, t - 1, kSize), chain.Lower(t - 1));
  }
  chain.Solve();
  const Matrix covariance = Inverse(precision);
  EXPECT_LT(Distance(chain.vectors, right * covariance), 1e-12);
  for (int t = 1; t < kFrames; ++t) {
    EXPECT_LT(Distance(chain.Diagonal(t - 1), Block(covariance, t - 1, t - 1, kSize)), 1e-12);
    EXPECT_LT(Distance(chain.Lower(t - 1), Block(covariance, t, t - 1, kSize)), 1e-12);
  }
}

TEST(Chain, AMarkovPriorCouplesOnlyThePersistentDirection) {
  // Variances 4 and 1, with persistences 0.9 and 0.
  Matrix state = Identity(2);
  Matrix step = Identity(2);
  state[0][0] = 4;
  step[0][0] = 2 * 4 * (1 - 0.9);
  step[1][1] = 2;
  const MarkovPrior prior = FitMarkovPrior(state, step, 0);
  const double innovation = 4 * (1 - 0.81);
  EXPECT_NEAR(prior.coupling[0][0], -0.9 / innovation, 1e-12);
  EXPECT_NEAR(prior.inner[0][0], 1.81 / innovation, 1e-12);
  EXPECT_NEAR(prior.coupling[1][1], 0, 1e-12);
  EXPECT_NEAR(prior.inner[1][1], 1, 1e-12);
}

TEST(Camera, RatesMatchFiniteDifferences) {
  constexpr double kStep = 1e-6;
  const Lens lens = Lens::Pinhole(300, 330, {20, 30});
  const Pose pose{RotationFromVector({0.3, -0.8, 0.2}), 1.3, {40, -25}};
  const Vec3 point = {31, -12, 44};
  const Projection projection(lens, pose, point);
  const auto rate = [&](Vec3 posed) { return (lens.Project(posed) - projection.film) / kStep; };
  for (const Vec3 axis : kIdentity3) {
    EXPECT_LT(Length(rate(pose(point + kStep * axis)) - projection.Along(axis)), 1e-5);
  }
  Matrix rates(2, kPoseSize);
  for (const int axis : {0, 1}) projection.WritePoseRates(axis, point, rates[axis]);
  for (int i = 0; i < kPoseSize; ++i) {
    std::array<double, kPoseSize> change{};
    change[i] = kStep;
    EXPECT_LT(Length(rate(pose.Moved(change.data())(point)) - Vec2{rates[0][i], rates[1][i]}),
              1e-3);
  }
}

TEST(Neighbours, MatchAFullSearch) {
  const Matrix shape = RandomMatrix(3, 60, 1);
  const auto found = Neighbourhoods(shape, 7);
  for (int j = 0; j < shape.cols(); ++j) {
    std::vector<int> all(shape.cols());
    std::iota(all.begin(), all.end(), 0);
    std::ranges::sort(all, {},
                      [&](int i) { return Length(PointOf(shape, i) - PointOf(shape, j)); });
    all.resize(7);
    EXPECT_EQ(found[j], all);
  }
}

TEST(CompleteTracks, BridgesLongGapsAndKeepsWhatWasSeen) {
  // The larger has to learn its patterns.
  for (const int points : {30, 80}) {
    const Tracks whole = GenerateScene({.frames = 60, .points = points}).tracks;
    Tracks tracks = whole;
    for (int j = 0; j < points; ++j) {
      for (int t = 0; t < 15; ++t) tracks.Hide((7 * j + t) % 60, j);
    }
    Progress progress;
    const Matrix filled = CompleteTracks(tracks, progress);
    EXPECT_LT(Distance(filled, whole.positions),
              0.15 * Distance(Interpolated(tracks), whole.positions));
    EXPECT_EQ(filled[40][0], whole.positions[40][0]);
  }
}

// A square of 6 by 6 points, facing the camera, with one corner raised towards it.
Reconstruction Square() {
  std::vector<int> points(36);
  std::iota(points.begin(), points.end(), 0);
  Reconstruction square(Tracks({0}, points), {});
  for (const int j : points)
    SetPoint(square.shapes[0], j, {j % 6 - 2.5, std::floor(j / 6.0) - 2.5, j == 0 ? -0.01 : 0});
  return square;
}

TEST(Mesh, CoversAGridOnceAndFacesTheCamera) {
  const Reconstruction square = Square();
  double area = 0;
  for (const auto [a, b, c] : Triangulate(square)) {
    const auto at = [&](int j) { return PointOf(square.shapes[0], j); };
    area -= Cross(at(b) - at(a), at(c) - at(a)).z / 2;
  }
  EXPECT_NEAR(area, 25, 1e-9);
}

TEST(Orbit, ShowsTheCameraOnTheLeftFromTheRightAndBelowFromAbove) {
  const OrbitScene scene(Square());
  const OrbitPicture right = scene.Picture(0, {.yaw = 1});
  EXPECT_LT(right.to_camera.x, -0.8);
  EXPECT_LT(right.points[5].z, right.points[0].z);
  EXPECT_GT(right.facets.front().depth, right.facets.back().depth);
  EXPECT_GT(scene.Picture(0, {.pitch = 1}).to_camera.y, 0.8);
}

}  // namespace
}  // namespace rotofold::lift
