#include "spline/animation.h"

#include <gtest/gtest.h>

namespace rotofold {
namespace {

Animated<double> Rising(Interpolation mode) {
  return {0, {{1, 0, mode}, {50, 20, mode}, {100, 100, mode}}};
}

TEST(Animation, SmoothKeysGiveNukesPublishedValues) {
  EXPECT_NEAR(Rising(Interpolation::kSmooth).At(25), 4.3055, 1e-4);
  EXPECT_NEAR(Rising(Interpolation::kSmooth).At(75), 54.4697, 1e-4);
}

TEST(Animation, HoldsOutsideTheKeysAndAfterAHoldKey) {
  EXPECT_EQ(Rising(Interpolation::kSmooth).At(-5), 0);
  EXPECT_EQ(Rising(Interpolation::kSmooth).At(200), 100);
  EXPECT_EQ(Rising(Interpolation::kHold).At(99.9), 20);
  EXPECT_EQ(Rising(Interpolation::kLinear).At(75), 60);
}

TEST(Animation, CatmullRomReproducesAParabolaBetweenInnerKeys) {
  Animated<double> parabola;
  for (const int x : {0, 2, 4, 6})
    parabola.keys.push_back({x, 1.0 * x * x, Interpolation::kCatmullRom});
  EXPECT_NEAR(parabola.At(2.5), 6.25, 1e-12);
}

TEST(Animation, FeatherAndWidthFadeInFromAKeyThatHasNone) {
  const std::vector<ShapeKey> keys = {{0, {{{0, 0}}}}, {10, {{{10, 0}}, {{0, 4}}, {3}}}};
  EXPECT_EQ(Interpolate({Basis::kBSpline, false, 1}, keys, 5), (Outline{{{5, 0}}, {{0, 2}}, {2}}));
}

}  // namespace
}  // namespace rotofold
