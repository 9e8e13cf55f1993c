#include "solver/shot_solver.h"

#include <numbers>
#include <random>

#include <gtest/gtest.h>

#include "solver/curve_fit.h"
#include "solver/curve_prior.h"
#include "solver/drag_field.h"
#include "solver/skyline.h"

namespace rotofold {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;
constexpr int kPoints = 16;
constexpr int kPeriod = 16;
const Topology kRing = {Basis::kBSpline, true, kPoints};

// A ring that travels, spins and repeats a deformation.
std::vector<Vec2> Truth(int frame, double spin = 0.03) {
  const double phase = kTurn * frame / kPeriod;
  const Homography pose =
      Homography::Translation({300 + 5.0 * frame, 200}) * Homography::Rotation(spin * frame);
  std::vector<Vec2> controls(kPoints);
  for (int i = 0; i < kPoints; ++i) {
    const double angle = kTurn * i / kPoints;
    const double radius = 100 + 15 * std::sin(phase) * std::cos(3 * angle) +
                          15 * std::cos(phase) * std::sin(2 * angle);
    controls[i] = pose(radius * Vec2{std::cos(angle), std::sin(angle)});
  }
  return controls;
}

double WorstMiss(const std::vector<Vec2>& a, const std::vector<Vec2>& b) {
  double worst = 0;
  for (size_t i = 0; i < a.size(); ++i) worst = std::max(worst, Length(a[i] - b[i]));
  return std::isfinite(worst + a[0].x) ? worst : 1e9;
}

// Keys on every other frame of one period, and then a gap from frame 14 to 26.
class Gap : public testing::Test {
 protected:
  static constexpr FrameRange kFrames = {14, 26};

  void SetUp() override {
    KeyControls keys;
    for (const int frame : {0, 2, 4, 6, 8, 10, 12, 14, 26}) keys.push_back(Truth(frame));
    manifold = ShapeManifold::Train(keys);
  }

  static std::vector<Observation> Observe(int segments) {
    std::vector<Observation> observations;
    for (int frame = kFrames.first; frame <= kFrames.last; ++frame) {
      for (int i = 0; i < 4 * segments; ++i) {
        const CurvePlace place = {i / 4, i % 4 / 4.0};
        observations.push_back({frame, place, PositionStencil(kRing, place)(Truth(frame)),
                                Information::Isotropic(10)});
      }
    }
    return observations;
  }

  ShotSolver Solve(const std::vector<Observation>& observations,
                   const ShotSolver::Options& options = {}) const {
    const std::vector<Anchor> anchors = {{14, Truth(14), 7}, {26, Truth(26), 8}};
    ShotSolver solver(kRing, *manifold, kFrames, anchors, options);
    solver.Fit(observations);
    return solver;
  }

  std::optional<ShapeManifold> manifold;
};

TEST_F(Gap, FollowsFullEvidence) {
  const ShotSolver solver = Solve(Observe(kPoints));
  for (int frame = 14; frame <= 26; ++frame)
    EXPECT_LT(WorstMiss(solver.Controls(frame), Truth(frame)), 0.1);
}

TEST_F(Gap, TheManifoldFillsInWhatIsNotObserved) {
  const double with = WorstMiss(Solve(Observe(9)).Controls(20), Truth(20));
  const double without =
      WorstMiss(Solve(Observe(9), {.use_manifold = false}).Controls(20), Truth(20));
  EXPECT_LT(with, 0.25 * without);
}

TEST_F(Gap, RotoPlusPlusStaysOnTheManifold) {
  const std::vector<Vec2> controls =
      Solve(Observe(kPoints), {.use_deformation = false}).Controls(19);
  const Embedding embedding = manifold->Embed(controls);
  EXPECT_LT(WorstMiss(embedding.shape, manifold->Generate(embedding.latent)), 0.01);
  EXPECT_LT(WorstMiss(controls, Truth(19)), 3);
}

TEST_F(Gap, AnEdgeHoldsOnlyAlongItsNormal) {
  std::vector<Observation> observations = Observe(kPoints);
  for (Observation& observation : observations) {
    const Vec2 along =
        Normalized(TangentStencil(kRing, observation.place)(Truth(observation.frame)));
    observation.information = Information::Oriented({along.y, -along.x}, 10, 1e-4);
    observation.target += (observation.place.t < 0.5 ? 3 : -3) * along;
  }
  const std::vector<Vec2> controls = Solve(observations).Controls(20);
  const Vec2 point = PositionStencil(kRing, {5, 0.5})(controls);
  EXPECT_LT(
      Length(PositionStencil(kRing, NearestPlace(kRing, Truth(20), point))(Truth(20)) - point),
      0.3);
}

TEST_F(Gap, ShrugsOffWildAndMalformedObservations) {
  std::vector<Observation> observations = Observe(kPoints);
  observations.push_back({20, {3, 0.5}, {500, 100}, Information::Isotropic(1)});
  observations.push_back({20, {3, 0.5}, {std::nan(""), 0}, Information::Isotropic(1)});
  observations.push_back({20, {kPoints, 0.5}, {}, Information::Isotropic(1)});
  observations.push_back({99, {3, 0.5}, {}, Information::Isotropic(1)});
  EXPECT_LT(WorstMiss(Solve(observations).Controls(20), Truth(20)), 1.5);
}

TEST_F(Gap, ADragLandsExactlyAndLeavesPinsAlone) {
  const std::vector<Vec2> moves =
      DragField(kRing, *manifold, Truth(20), {}, std::vector{4}, std::vector{6}).Moves({10, -3});
  EXPECT_EQ(moves[4], (Vec2{10, -3}));
  EXPECT_EQ(moves[6], Vec2{});
  EXPECT_GT(Dot(moves[3], moves[4]), 0);
  EXPECT_LT(Length(moves[12]), Length(moves[3]));
}

TEST(ShotSolver, OneKeyFollowsMoreThanAWholeTurn) {
  const ShapeManifold manifold = ShapeManifold::Train({Truth(0)});
  ShotSolver solver(kRing, manifold, {0, 40}, std::vector<Anchor>{{0, Truth(0), 0}}, {});
  std::vector<Observation> observations;
  for (int frame = 1; frame <= 40; ++frame) {
    for (int i = 0; i < 2 * kPoints; ++i) {
      const CurvePlace place = {i / 2, i % 2 / 2.0};
      observations.push_back({frame, place, PositionStencil(kRing, place)(Truth(frame, 0.2)),
                              Information::Isotropic(100)});
    }
  }
  solver.Fit(observations);
  EXPECT_LT(WorstMiss(solver.Controls(37), Truth(37, 0.2)), 1);
}

TEST(CurvePrior, LearnsWhichStretchKeepsItsShape) {
  const ShapeManifold manifold = ShapeManifold::Train({Truth(0)});
  std::vector<double> zigzag(2 * kPoints);
  for (int i = 0; i < 4; ++i) zigzag[2 * i] = i % 2 == 0 ? 0.05 : -0.05;
  const CurvePrior fitted = CurvePrior(kRing, manifold.mean()).FittedTo({&zigzag, 1});
  SkylineMatrix information = SkylineMatrix::Dense(2 * kPoints);
  fitted.AddTo(information, 1);
  EXPECT_GT(information(20, 20), 5 * information(2, 2));
}

TEST(Pose, DerivativesMatchFiniteDifferences) {
  constexpr double kStep = 1e-6;
  const Pose pose = {{30, -20, 0.7, 4, 0.1, -0.2, 0.05, 0.08}};
  const Vec2 point = {0.6, -0.9};
  const PoseMap map(pose);
  const PoseMap::Derivatives derivatives = map.Differentiate(point);
  EXPECT_LT(Length(derivatives.position - map(point)), 1e-9);
  for (int i = 0; i < Pose::kCount; ++i) {
    Pose more = pose;
    Pose less = pose;
    more.values[i] += kStep;
    less.values[i] -= kStep;
    EXPECT_LT(Length((PoseMap(more)(point) - PoseMap(less)(point)) / (2 * kStep) -
                     derivatives.by_pose[i]),
              1e-5)
        << i;
  }
  for (const Vec2 axis : {Vec2{1, 0}, Vec2{0, 1}}) {
    EXPECT_LT(Length((map(point + kStep * axis) - map(point - kStep * axis)) / (2 * kStep) -
                     derivatives.Carry(axis)),
              1e-5);
  }
}

TEST(Skyline, SolvesWhatItMultipliesAndReportsAnIndefiniteMatrix) {
  const std::vector<int> first_column = {0, 0, 1, 3, 2, 0};
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(-1, 1);
  SkylineMatrix matrix(first_column);
  for (int i = 0; i < matrix.size(); ++i) {
    for (int j = first_column[i]; j <= i; ++j) matrix(i, j) = uniform(random) + (i == j ? 6 : 0);
  }
  const std::vector<double> x = {1, -2, 3, 0.5, 4, -1};
  std::vector<double> product(x.size());
  matrix.MultiplyAdd(x, product);
  SkylineMatrix factor = matrix;
  ASSERT_TRUE(factor.Factorize());
  factor.Solve(product);
  for (size_t i = 0; i < x.size(); ++i) EXPECT_NEAR(product[i], x[i], 1e-12);
  matrix(4, 4) = -1;
  EXPECT_FALSE(matrix.Factorize());
}

TEST(CurveFit, EightPointsMakeACircle) {
  const Topology topology = {Basis::kBezier, true, 8};
  std::vector<double> parameters;
  std::vector<Vec2> targets;
  for (int i = 0; i < 160; ++i) {
    parameters.push_back(i / 20.0);
    targets.push_back(Homography::Rotation(kTurn * i / 160)({50, 0}));
  }
  for (const Vec2 point : Flatten(topology, FitSmoothBezier(topology, parameters, targets), 0.01)) {
    EXPECT_NEAR(Length(point), 50, 0.05);
  }
}

}  // namespace
}  // namespace rotofold
