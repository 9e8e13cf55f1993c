// Between outlines and pixels, and between one outline and another.

#include <numbers>

#include <gtest/gtest.h>

#include "evidence/elastic_match.h"
#include "evidence/region.h"
#include "evidence/subject.h"
#include "evidence/track.h"
#include "spline/curve.h"

namespace rotofold {
namespace {

constexpr PixelRect kWindow = {-32, -16, 128, 96};

Polyline Circle(Vec2 center, double radius, int count = 120, double start = 0) {
  Polyline circle;
  for (int i = 0; i < count; ++i) {
    circle.points.push_back(
        center + Homography::Rotation(start + 2 * std::numbers::pi * i / count)({radius, 0}));
  }
  return circle;
}

Plane Discs(std::initializer_list<std::pair<Vec2, double>> discs) {
  Plane coverage(kWindow);
  for (int y = kWindow.y; y < kWindow.bottom(); ++y) {
    for (int x = kWindow.x; x < kWindow.right(); ++x) {
      for (const auto& [center, radius] : discs) {
        const double depth = std::abs(radius) - Length(Vec2{x + 0.5, y + 0.5} - center);
        coverage(x, y) += std::copysign(std::clamp(depth + 0.5, 0.0, 1.0), radius);
      }
    }
  }
  return coverage;
}

TEST(Region, SignedDistanceMatchesACircle) {
  const Plane distance = SignedDistance(Circle({20.3, 30}, 30), kWindow);
  for (int y = kWindow.y; y < kWindow.bottom(); ++y) {
    for (int x = kWindow.x; x < kWindow.right(); ++x) {
      const double exact = 30 - Length(Vec2{x + 0.5 - 20.3, y + 0.5 - 30});
      ASSERT_NEAR(distance(x, y), std::clamp<double>(exact, -kFarDistance, kFarDistance),
                  std::abs(exact) < 3 ? 0.02 : 0.25);
    }
  }
}

TEST(Region, TracesToAFractionOfAPixelAndFillsHoles) {
  const Polyline outline = TraceOutline(Discs({{{10.4, 30}, 20}, {{10, 30}, -6}}), 0);
  EXPECT_GT(SignedArea(outline.points), 0);
  for (const Vec2 point : outline.points) ASSERT_NEAR(Length(point - Vec2{10.4, 30}), 20, 0.1);
}

TEST(Region, JoinsNearPiecesAndDropsFarOnes) {
  const Box box =
      BoundingBox(TraceOutline(Discs({{{0, 30}, 20}, {{30, 30}, 7}, {{75, 30}, 7}}), 5).points);
  EXPECT_NEAR(box.min.x, -20, 0.2);
  EXPECT_NEAR(box.max.x, 37, 0.2);
  EXPECT_TRUE(TraceOutline(Discs({}), 5).empty());
}

TEST(ElasticMatch, PairsNearestPointsWhereverTheCurvesStart) {
  const Polyline source = Circle({0, 0}, 60, 100);
  const Polyline target = Circle({0, 0}, 63, 170, 2.5);
  const ElasticMatch match = MatchElastically(source, target);
  for (int i = 0; i < source.size(); ++i)
    EXPECT_LT(Length(target.At(match.in_target[i]) - source[i]), 4);
  for (int j = 0; j < target.size(); ++j)
    EXPECT_LT(Length(source.At(match.in_source[j]) - target[j]), 4);
}

TEST(TestedPath, PointsThatSlideBetweenKeysDoNotCutTheCorner) {
  const Path forward(3, Circle({0, 0}, 60));
  const Path backward(3, Circle({0, 0}, 60, 120, 0.8));
  const TestedPath track = Blend(forward, backward, /*slide=*/true);
  EXPECT_LT(track.MeanMiss(), 0.05);
  for (const Vec2 point : track.path[1].points) EXPECT_NEAR(Length(point), 60, 0.1);
}

TEST(Subject, ALooseKeyFollowsWhatLandsOnTheNextKey) {
  const Polyline key = Circle({0, 0}, 100);
  const auto subject = [](int t) { return Vec2{4.0 * t, 1.0 * t * (4 - t)}; };
  const auto ground = [](int t) { return Vec2{-6.0 * t, 0}; };
  Path rim;
  Path seeds(5, SeedsInside(key));
  for (int t = 0; t < 5; ++t) {
    rim.push_back(Circle(ground(t), 100));
    for (Vec2& seed : seeds[t].points) seed += Length(seed) < 35 ? subject(t) : ground(t);
  }
  const Path path = FollowSubject(rim, seeds, Circle(subject(4), 100), false).value_or(rim);
  EXPECT_LT(Length(path[2][0] - key[0] - subject(2)), 0.01);
  // Keys that stay with the ground need no other layer.
  EXPECT_FALSE(FollowSubject(rim, seeds, rim.back(), false));
}

}  // namespace
}  // namespace rotofold
