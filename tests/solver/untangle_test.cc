#include "solver/untangle.h"

#include <numbers>
#include <random>

#include <gtest/gtest.h>

#include "solver/shot_solver.h"

namespace rotofold {
namespace {

constexpr int kPoints = 24;
const Topology kRing = {Basis::kBSpline, true, kPoints};

std::vector<Vec2> Ring() {
  std::vector<Vec2> controls(kPoints);
  for (int i = 0; i < kPoints; ++i)
    controls[i] = Homography::Rotation(2 * std::numbers::pi * i / kPoints)({100, 0});
  return controls;
}

std::vector<Vec2> Curled() {
  std::vector<Vec2> controls = Ring();
  std::swap(controls[5], controls[7]);
  controls[6] = 1.3 * controls[6];
  return controls;
}

TEST(Untangle, LeavesASimpleOrOpenCurveAlone) {
  EXPECT_EQ(LargestLoop(kRing, Ring()), 0);
  EXPECT_EQ(Untangled(kRing, Ring()), Ring());
  EXPECT_EQ(Untangled({Basis::kBSpline, false, kPoints}, Curled()), Curled());
  const std::vector<Vec2> dot(kPoints, {3, 4});
  EXPECT_EQ(Untangled(kRing, dot), dot);
}

TEST(Untangle, UndoesACurlAndMovesNothingElse) {
  ASSERT_GT(LargestLoop(kRing, Curled()), 0.03);
  const std::vector<Vec2> controls = Untangled(kRing, Curled());
  EXPECT_EQ(LargestLoop(kRing, controls), 0);
  for (int i = 10; i < kPoints; ++i) EXPECT_EQ(controls[i], Curled()[i]) << i;
}

TEST(Untangle, PartsTwoSidesThatOverlap) {
  std::vector<Vec2> controls = Ring();
  for (const int i : {5, 6, 7}) controls[i].y = -110;
  ASSERT_GT(LargestLoop(kRing, controls), 0);
  EXPECT_EQ(LargestLoop(kRing, Untangled(kRing, controls)), 0);
}

TEST(Untangle, ClearsRandomKnotsInABezierThatRunsEitherWay) {
  const Topology topology = {Basis::kBezier, true, kPoints};
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(-20, 20);
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<Vec2> controls = ToBezier(kRing, Ring());
    for (Vec2& control : controls) {
      control += {uniform(random), uniform(random)};
      if (trial % 2 == 1) control.x = -control.x;
    }
    ASSERT_GT(LargestLoop(topology, controls), 0) << trial;
    EXPECT_EQ(LargestLoop(topology, Untangled(topology, controls)), 0) << trial;
  }
}

TEST(Untangle, TheSolverKeepsALoopOnlyIfAKeyHasOne) {
  const auto loop_between = [](const std::vector<Vec2>& key) {
    ShotSolver solver(kRing, ShapeManifold::Train({key}), {0, 2},
                      std::vector<Anchor>{{0, key, 0}, {2, key, 0}}, {});
    std::vector<Observation> observations;
    for (int i = 0; i < 2 * kPoints; ++i) {
      const CurvePlace place = {i / 2, i % 2 / 2.0};
      observations.push_back(
          {1, place, PositionStencil(kRing, place)(Curled()), Information::Isotropic(1000)});
    }
    solver.Fit(observations);
    return LargestLoop(kRing, solver.Controls(1));
  };
  EXPECT_EQ(loop_between(Ring()), 0);
  EXPECT_GT(loop_between(Curled()), 0.03);
}

}  // namespace
}  // namespace rotofold
