#include "spline/curve.h"

#include <numbers>
#include <random>

#include <gtest/gtest.h>

#include "spline/insert_point.h"
#include "spline/widths.h"

namespace rotofold {
namespace {

std::vector<Vec2> RandomControls(const Topology& topology, std::mt19937& random) {
  std::uniform_real_distribution<double> coordinate(-100, 100);
  std::vector<Vec2> controls(topology.NumControls());
  for (Vec2& control : controls) control = {coordinate(random), coordinate(random)};
  return controls;
}

TEST(Curve, AClosedBSplineOnACircleHasTheKnownRadius) {
  const Topology topology{Basis::kBSpline, true, 8};
  std::vector<Vec2> controls(8);
  for (int i = 0; i < 8; ++i)
    controls[i] = Homography::Rotation(i * std::numbers::pi / 4)({200, 0});
  EXPECT_NEAR(Length(PositionStencil(topology, {3, 0})(controls)), 180.47, 0.01);
  EXPECT_NEAR(SignedArea(Flatten(topology, controls, 0.01)), std::numbers::pi * 180.4 * 180.4, 100);
}

TEST(Curve, AnOpenBSplineReachesItsEnds) {
  const std::vector<Vec2> controls = {{0, 0}, {10, 20}, {30, 5}};
  const std::vector<Vec2> line = Flatten({Basis::kBSpline, false, 3}, controls, 0.1);
  EXPECT_EQ(line.front(), controls.front());
  EXPECT_EQ(line.back(), controls.back());
}

class EveryCurve : public testing::TestWithParam<std::tuple<Basis, bool, int>> {
 protected:
  std::mt19937 random{7};
  Topology topology{std::get<0>(GetParam()), std::get<1>(GetParam()), std::get<2>(GetParam())};
  Outline outline{RandomControls(topology, random), RandomControls(topology, random)};

  Vec2 At(CurvePlace place) const { return PositionStencil(topology, place)(outline.controls); }
};

TEST_P(EveryCurve, TangentsMatchFiniteDifferences) {
  for (int segment = 0; segment < topology.NumSegments(); ++segment) {
    const Vec2 numeric = (At({segment, 0.3 + 1e-6}) - At({segment, 0.3 - 1e-6})) / 2e-6;
    EXPECT_LT(Length(TangentStencil(topology, {segment, 0.3})(outline.controls) - numeric), 1e-5);
  }
}

TEST_P(EveryCurve, TheBezierFormIsTheSameCurve) {
  const std::vector<Vec2> bezier = ToBezier(topology, outline.controls);
  const Topology as_bezier{Basis::kBezier, topology.closed, topology.num_points};
  for (int segment = 0; segment < topology.NumSegments(); ++segment) {
    EXPECT_LT(Length(PositionStencil(as_bezier, {segment, 0.6})(bezier) - At({segment, 0.6})),
              1e-9);
  }
}

TEST_P(EveryCurve, FindsTheNearestPlace) {
  const Vec2 target = At({topology.NumSegments() - 1, 0.37});
  EXPECT_LT(Length(At(NearestPlace(topology, outline.controls, target)) - target), 1e-3);
}

TEST_P(EveryCurve, InsertingPointsChangesNeitherCurveNorFeather) {
  for (int insertion = 0; insertion < 12; ++insertion) {
    const CurvePlace place{static_cast<int>(random() % topology.NumSegments()), 0.3};
    const Topology refined = InsertPoint(topology, place);
    const Outline after = InsertPoint(topology, outline, place);
    for (int segment = 0; segment < refined.NumSegments(); ++segment) {
      CurvePlace before{segment > place.segment ? segment - 1 : segment, 0.5};
      if (before.segment == place.segment) before.t = segment == place.segment ? 0.15 : 0.65;
      const Stencil was = PositionStencil(topology, before);
      const Stencil is = PositionStencil(refined, {segment, 0.5});
      ASSERT_LT(Length(is(after.controls) - was(outline.controls)), 1e-7);
      ASSERT_LT(Length(is(after.feather) - was(outline.feather)), 1e-7);
    }
    topology = refined;
    outline = after;
  }
}

TEST(InsertPoint, KeepsAStrokesWidthWhereThePointGoes) {
  for (const Basis basis : {Basis::kBezier, Basis::kBSpline}) {
    const Topology topology{basis, false, 4};
    const Outline before{std::vector<Vec2>(topology.NumControls()), {}, {0, 3, 0.5, 1}};
    const CurvePlace place{1, 0.25};
    const Topology refined = InsertPoint(topology, place);
    const Outline after = InsertPoint(topology, before, place);
    EXPECT_NEAR(PositionStencil(refined, {2, 0})(WidthControls(refined, after)).x,
                PositionStencil(topology, place)(WidthControls(topology, before)).x, 1e-9);
  }
}

INSTANTIATE_TEST_SUITE_P(, EveryCurve,
                         testing::Combine(testing::Values(Basis::kBezier, Basis::kBSpline),
                                          testing::Bool(), testing::Values(2, 3, 7)));

}  // namespace
}  // namespace rotofold
