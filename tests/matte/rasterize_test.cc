#include "matte/rasterize.h"

#include <functional>
#include <numbers>
#include <numeric>
#include <random>

#include "matte/tiles.h"
#include "spline/curve.h"
#include "support/back_ends.h"
#include "support/errors.h"

namespace rotofold {
namespace {

using Polygon = std::vector<Vec2>;

// No multiple of the tile or of any vector.
constexpr Size kSize = {75, 61};
constexpr double kCode = 1.0 / 255;

MatteShape Cornered(const Polygon& corners, const Polygon& feather = {}) {
  MatteShape shape = {{.num_points = static_cast<int>(corners.size())}};
  for (const Vec2 p : corners) shape.outline.controls.insert(shape.outline.controls.end(), 3, p);
  for (const Vec2 p : feather) shape.outline.feather.insert(shape.outline.feather.end(), 3, p);
  return shape;
}

Polygon Rectangle(Vec2 min, Vec2 max) { return {min, {max.x, min.y}, max, {min.x, max.y}}; }

MatteShape Ellipse(Vec2 center, Vec2 radii) {
  constexpr int kPoints = 16;
  const double handle = 4.0 / 3 * std::tan(std::numbers::pi / (2 * kPoints));
  MatteShape shape = {{.num_points = kPoints}};
  for (int i = 0; i < kPoints; ++i) {
    const double angle = 2 * std::numbers::pi * i / kPoints;
    const Vec2 point = center + Vec2{radii.x * std::cos(angle), radii.y * std::sin(angle)};
    const Vec2 tangent = handle * Vec2{-radii.x * std::sin(angle), radii.y * std::cos(angle)};
    shape.outline.controls.insert(shape.outline.controls.end(),
                                  {point, point - tangent, point + tangent});
  }
  return shape;
}

// The part of a polygon on the right of the line from a to b.
Polygon Clipped(const Polygon& polygon, Vec2 a, Vec2 b) {
  Polygon result;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Vec2 p = polygon[i];
    const Vec2 q = polygon[(i + 1) % polygon.size()];
    const double from = Cross(b - a, p - a);
    const double to = Cross(b - a, q - a);
    if (from >= 0) result.push_back(p);
    if ((from >= 0) != (to >= 0)) result.push_back(Lerp(p, q, from / (from - to)));
  }
  return result;
}

// Of a polygon that does not cross itself.
double AreaInPixel(Polygon polygon, Vec2 center) {
  const Polygon pixel = Rectangle(center - Vec2{0.5, 0.5}, center + Vec2{0.5, 0.5});
  for (int i = 0; i < 4; ++i) polygon = Clipped(polygon, pixel[i], pixel[(i + 1) % 4]);
  return std::abs(SignedArea(polygon));
}

double DistanceToLine(Vec2 p, Vec2 a, Vec2 b) {
  return Length(p - Lerp(a, b, std::clamp(Dot(p - a, b - a) / SquaredLength(b - a), 0.0, 1.0)));
}

int Winding(const Polygon& polygon, Vec2 p) {
  int winding = 0;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Vec2 a = polygon[i];
    const Vec2 b = polygon[(i + 1) % polygon.size()];
    if ((a.y <= p.y) != (b.y <= p.y) && (Cross(b - a, p - a) > 0) == (b.y > a.y)) {
      winding += b.y > a.y ? 1 : -1;
    }
  }
  return winding;
}

// Positive outside.
double SignedDistance(const Polygon& polygon, Vec2 p) {
  double distance = INFINITY;
  for (size_t i = 0; i < polygon.size(); ++i) {
    distance = std::min(distance, DistanceToLine(p, polygon[i], polygon[(i + 1) % polygon.size()]));
  }
  return Winding(polygon, p) != 0 ? -distance : distance;
}

double Saturate(double value) { return std::clamp(value, 0.0, 1.0); }

MatteTiles TilesOf(const std::vector<std::vector<MatteShape>>& instants) {
  MatteTiles tiles;
  BuildTiles({kSize}, instants, tiles);
  return tiles;
}

struct Matte {
  std::vector<float> values;

  float At(int x, int y) const { return values[y * kSize.width + x]; }
  double Sum() const { return std::accumulate(values.begin(), values.end(), 0.0); }
  // From a function of the pixel's centre. Infinite if a value is NaN.
  double LargestError(const std::function<double(Vec2)>& expected) const {
    double largest = 0;
    for (int y = 0; y < kSize.height; ++y) {
      for (int x = 0; x < kSize.width; ++x) {
        const double error = std::abs(At(x, y) - expected({x + 0.5, y + 0.5}));
        largest = std::isnan(error) ? INFINITY : std::max(largest, error);
      }
    }
    return largest;
  }
};

class RasterizeTest : public BackEndTest {
 protected:
  Matte Draw(const MatteScene& scene) const {
    Matte matte = {std::vector<float>(kSize.width * kSize.height, NAN)};
    Rasterize(scene, device(), matte.values);
    return matte;
  }
  Matte Draw(const std::vector<MatteShape>& shapes, double pixel_aspect = 1) const {
    return Draw(MatteScene{{kSize, pixel_aspect}, {shapes}});
  }
  Matte Draw(const MatteShape& shape) const { return Draw(std::vector{shape}); }
};

TEST_P(RasterizeTest, AHardEdgeAtAnyAngleCoversItsExactArea) {
  for (const double degrees : {0.0, 0.01, 7.0, 45.0, 89.9, 90.0, 200.0}) {
    Polygon corners = Rectangle({-41.3, -12}, {28.6, 16.25});
    const Homography place =
        Homography::Translation({32, 24}) * Homography::Rotation(degrees * std::numbers::pi / 180);
    for (Vec2& corner : corners) corner = place(corner);
    if (degrees > 50) std::ranges::reverse(corners);
    EXPECT_LT(Draw(Cornered(corners)).LargestError([&](Vec2 p) { return AreaInPixel(corners, p); }),
              1e-4)
        << degrees;
  }
}

TEST_P(RasterizeTest, ACurvedEdgeIsWithinOneCode) {
  MatteShape shape = {{Basis::kBSpline, true, 5}, {{{5, 5}, {80, 0}, {30, 30}, {70, 70}, {0, 50}}}};
  const Polygon fine = Flatten(shape.topology, shape.outline.controls, 1e-4);
  const Matte matte = Draw(shape);
  for (size_t i = 0; i < fine.size(); i += 20) {
    const int x = static_cast<int>(fine[i].x);
    const int y = static_cast<int>(fine[i].y);
    EXPECT_NEAR(matte.At(x, y), AreaInPixel(fine, {x + 0.5, y + 0.5}), kCode);
  }
  EXPECT_EQ(matte.At(20, 25), 1);
  EXPECT_EQ(matte.At(60, 30), 0);
}

TEST_P(RasterizeTest, AShapeThatCrossesItselfHasNoHole) {
  // The lobes of a bow tie wind in opposite senses, and meet inside one pixel.
  const Vec2 knot = {30.5, 30.5};
  const Polygon tie = Rectangle({10.5, 10.5}, {50.5, 50.5});
  EXPECT_LT(Draw(Cornered({tie[0], tie[2], tie[1], tie[3]})).LargestError([&](Vec2 p) {
    return AreaInPixel({tie[0], knot, tie[3]}, p) + AreaInPixel({tie[1], knot, tie[2]}, p);
  }),
            1e-4);

  const Polygon square = Rectangle({8, 8.5}, {48.25, 40});
  Polygon twice = square;
  twice.insert(twice.end(), square.begin(), square.end());
  EXPECT_LT(Draw(Cornered(twice)).LargestError([&](Vec2 p) { return AreaInPixel(square, p); }),
            1e-4);

  // The lines through a star's middle cast no feather.
  MatteShape star = Cornered({{37, 0}, {55, 58}, {6, 22}, {68, 22}, {19, 58}});
  star.feather = -2;
  const Matte matte = Draw(star);
  for (int y = 18; y < 40; ++y) EXPECT_EQ(matte.At(37, y), 1) << y;
}

TEST_P(RasterizeTest, AScribbleIsFilledWhereverItWinds) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 6; ++trial) {
    // Corners on a coarse grid make edges overlap and meet.
    Polygon corners(12);
    for (Vec2& p : corners) p = {16.0 * (random() % 7) - 16, 16.0 * (random() % 6) - 8};
    const Matte matte = Draw(Cornered(corners));
    EXPECT_EQ(matte.LargestError([&](Vec2 p) -> double {
      const double distance = SignedDistance(corners, p);
      if (std::abs(distance) > 0.75) return distance < 0 ? 1 : 0;
      return matte.At(static_cast<int>(p.x), static_cast<int>(p.y));
    }),
              0)
        << trial;
  }
}

TEST(Crossings, AnAbsurdScribbleIsRefused) {
  std::mt19937 random(7);
  Polygon corners(20'000);
  for (Vec2& p : corners) p = {random() % 7500 / 100.0, random() % 6100 / 100.0};
  EXPECT_THAT([&] { TilesOf({{Cornered(corners)}}); }, FailsWith("crosses itself"));
}

TEST_P(RasterizeTest, AUniformFeatherFollowsTheDistance) {
  const Polygon corners = {{14, 14}, {60, 16}, {38, 30}, {58, 47}, {15, 45}};
  for (const double feather : {12.0, -9.0, -80.0}) {
    MatteShape shape = Cornered(corners);
    shape.feather = feather;
    // A pixel's mean differs from the value at its centre where the ramp bends.
    EXPECT_LT(Draw(shape).LargestError([&](Vec2 p) {
      return Saturate((std::max(feather, 0.0) - SignedDistance(corners, p)) / std::abs(feather));
    }),
              0.2 / std::abs(feather))
        << feather;
  }
}

TEST_P(RasterizeTest, ANarrowFeatherAddsHalfItsWidth) {
  MatteShape disc = Ellipse({37.2, 30.1}, {20, 20});
  const double hard = Draw(disc).Sum();
  for (const double feather : {0.01, 0.3, -0.3, 1.0, 2.5}) {
    disc.feather = feather;
    const double expected = std::numbers::pi * feather * (20 + feather / 3);
    EXPECT_NEAR(Draw(disc).Sum() - hard, expected, 0.4 + 0.02 * std::abs(expected)) << feather;
  }
}

TEST_P(RasterizeTest, InwardAndOutwardFeatherMakeOneMonotonicRamp) {
  // The right side's feather goes from 16 outward at the top to 16 inward at the bottom.
  MatteShape shape = Cornered(Rectangle({-9, 0}, {40.3, 61}), {{}, {16, 0}, {-16, 0}, {}});
  shape.opacity = 0.4;
  const Matte matte = Draw(shape);
  for (int y = 0; y < kSize.height; ++y) {
    const double feather = 16 - 32 * (y + 0.5) / 61;
    for (int x = 1; x < kSize.width; ++x) {
      ASSERT_LE(matte.At(x, y), matte.At(x - 1, y)) << x << ", " << y;
      if (std::abs(feather) < 4) continue;
      const double ramp = (40.3 + std::max(feather, 0.0) - (x + 0.5)) / std::abs(feather);
      ASSERT_NEAR(matte.At(x, y), 0.4 * Saturate(ramp), 0.4 * 0.15 / std::abs(feather));
    }
  }
}

TEST_P(RasterizeTest, ASlantedFeatherIsTheMeanOfTheCurvesOnTheWay) {
  MatteShape disc = Ellipse({30, 28}, {18, 16});
  disc.outline.feather.assign(disc.outline.controls.size(), {11, 5});
  const MatteShape twisted =
      Cornered(Rectangle({8, 12}, {55, 45}), {{}, {15, -8}, {12, 12}, {10, -9}});
  for (const MatteShape& shape : {disc, twisted}) {
    constexpr int kSteps = 20;
    MatteScene sweep = {{kSize}};
    for (int step = 0; step < kSteps; ++step) {
      Outline outline = {shape.outline.controls};
      for (size_t i = 0; i < outline.controls.size(); ++i) {
        outline.controls[i] += (step + 0.5) / kSteps * shape.outline.feather[i];
      }
      sweep.instants.push_back({{shape.topology, outline}});
    }
    const Matte mean = Draw(sweep);
    EXPECT_LT(Draw(shape).LargestError([&](Vec2 p) { return mean.At(p.x, p.y); }), 0.015);
  }
}

TEST_P(RasterizeTest, ATinyOffsetOnOnePointLeavesAUniformFeatherAsItWas) {
  // The curves on the way fold at the corners, meet across the prongs and the slot, and close the
  // stroke's loop. The widest feather swallows the whole disc.
  const MatteShape fork =
      Cornered({{12, 10}, {62, 10}, {62, 22}, {36, 22}, {36, 34}, {62, 34}, {62, 50}, {12, 50}});
  MatteShape stroke = Cornered({{10, 45}, {50, 25}, {37, 12}, {24, 25}, {64, 45}});
  stroke.topology.closed = false;
  const MatteShape disc = Ellipse({37, 30}, {9, 7});
  for (auto [shape, feather] :
       {std::pair{fork, 14.0}, {fork, -14.0}, {stroke, 20.0}, {disc, -30.0}}) {
    shape.feather = feather;
    const Matte uniform = Draw(shape);
    shape.outline.feather.resize(shape.outline.controls.size());
    shape.outline.feather[0] = {0.01, 0};
    EXPECT_LT(Draw(shape).LargestError([&](Vec2 p) { return uniform.At(p.x, p.y); }),
              0.5 / std::abs(feather))
        << feather;
  }
}

TEST_P(RasterizeTest, FeatherCurvesThatPassEachOtherNeitherAddNorSubtract) {
  // The sides of a bar 12 wide are each feathered 20 inward.
  const Matte bar =
      Draw(Cornered(Rectangle({30, -9}, {42, 70}), {{20, 0}, {-20, 0}, {-20, 0}, {20, 0}}));
  EXPECT_LT(bar.LargestError([](Vec2 p) { return Saturate((6 - std::abs(p.x - 36)) / 20); }),
            kCode);

  // The sides of a slot as wide are each feathered 20 outward.
  const Matte slot = Draw(
      Cornered({{-9, -9}, {30, -9}, {30, 70}, {42, 70}, {42, -9}, {90, -9}, {90, 90}, {-9, 90}},
               {{}, {20, 0}, {20, 0}, {-20, 0}, {-20, 0}, {}, {}, {}}));
  EXPECT_LT(slot.LargestError([](Vec2 p) { return 1 - Saturate((6 - std::abs(p.x - 36)) / 20); }),
            kCode);
}

TEST_P(RasterizeTest, FalloffShapesTheRamp) {
  const auto profiles = {std::pair{FalloffProfile::kLinear, 0.25},
                         {FalloffProfile::kEaseIn, 0.0625},
                         {FalloffProfile::kEaseOut, 0.4375},
                         {FalloffProfile::kSmooth, 0.15625}};
  for (const auto& [profile, value] : profiles) {
    const Polygon corners = Rectangle({5.5, 5}, {30.5, 55});
    MatteShape by_points = Cornered(corners, {{}, {20, 0}, {20, 0}, {}});
    MatteShape inward = Cornered(Rectangle({-50, -50}, {50.5, 150}));
    inward.feather = -20;
    MatteShape outward = Cornered(corners);
    outward.feather = 20;
    // Both kinds add up.
    MatteShape both = Cornered(corners, {{}, {12, 0}, {12, 0}, {}});
    both.feather = 8;
    for (MatteShape shape : {by_points, inward, outward, both}) {
      for (const double exponent : {1.0, 0.5}) {
        shape.falloff = {profile, exponent};
        const Matte matte = Draw(shape);
        EXPECT_NEAR(matte.At(45, 30), std::pow(value, exponent), 1.5 * kCode);
        EXPECT_EQ(matte.At(52, 30), 0);
        EXPECT_EQ(matte.At(28, 30), 1);
      }
    }
  }
}

TEST_P(RasterizeTest, FeatherLooksRoundUnderAnamorphicPixels) {
  const Vec2 center = {37, 30};
  MatteShape disc = Ellipse(center, {6, 12});
  disc.feather = 16;
  EXPECT_LT(Draw({disc}, 2).LargestError([&](Vec2 p) {
    return Saturate((28 - Length({2 * (p.x - center.x), p.y - center.y})) / 16);
  }),
            0.025);
}

TEST_P(RasterizeTest, AStrokeHasItsWidthAndRoundEnds) {
  const Polygon line = {{12, 12}, {60, 20}, {14, 24}, {15, 25}, {40, 48}};
  MatteShape stroke = Cornered(line);
  stroke.topology.closed = false;
  stroke.width = 9;
  stroke.feather = 6;
  EXPECT_LT(Draw(stroke).LargestError([&](Vec2 p) {
    double distance = INFINITY;
    for (int i = 0; i < 4; ++i)
      distance = std::min(distance, DistanceToLine(p, line[i], line[i + 1]));
    return Saturate((10.5 - distance) / 6);
  }),
            0.04);

  MatteShape hair = Cornered({{10, 30.3}, {60, 30.3}});
  hair.topology.closed = false;
  hair.width = 0.5;
  hair.outline.widths = {2, 0};
  const Matte matte = Draw(hair);
  EXPECT_NEAR(matte.Sum(), 25 + std::numbers::pi / 8, 0.02);
  EXPECT_NEAR(matte.At(50, 30), 0.19, 1e-3);

  MatteShape dot = Cornered({{30, 30}});
  dot.topology.closed = false;
  EXPECT_NEAR(Draw(dot).Sum(), 4 * std::numbers::pi, 0.03);
}

TEST_P(RasterizeTest, BlendModesFollowTheirFormulas) {
  using Formula = double (*)(double m, double c, double opacity, double value);
  const std::initializer_list<std::pair<BlendMode, Formula>> modes = {
      {BlendMode::kAdd, [](double m, double c, double o, double v) { return m + o * c * (v - m); }},
      {BlendMode::kSubtract,
       [](double m, double c, double o, double v) { return m - m * c * o * v; }},
      {BlendMode::kIntersect,
       [](double m, double c, double o, double v) { return std::lerp(m, m * c * v, o); }},
      {BlendMode::kMax,
       [](double m, double c, double o, double v) { return std::max(m, c * o * v); }},
      {BlendMode::kDifference,
       [](double m, double c, double o, double v) { return m + c * o * v * (1 - 2 * m); }}};
  MatteShape below = Cornered(Rectangle({-5, -5}, {99, 30.5}));
  below.opacity = 0.75;
  MatteShape above = Cornered(Rectangle({-5, -5}, {40.25, 99}));
  for (const auto& mode : modes) {
    for (const auto& [invert, opacity, value] :
         {std::tuple{false, 1.0, 1.0}, {true, 1.0, 1.0}, {false, 1.0, 0.0}, {true, 0.6, 0.5}}) {
      std::tie(above.blend, above.invert, above.opacity, above.value) =
          std::tuple(mode.first, invert, opacity, value);
      EXPECT_LT(Draw({below, above}).LargestError([&](Vec2 p) {
        const double c = Saturate(40.75 - p.x);
        return mode.second(0.75 * Saturate(31 - p.y), above.invert ? 1 - c : c, above.opacity,
                           above.value);
      }),
                1e-4)
          << static_cast<int>(mode.first) << invert << opacity << value;
    }
  }
}

TEST_P(RasterizeTest, ShapesOffTheFrameAreRightAndCostNothingMore) {
  MatteShape giant = Ellipse({30 - 1e6, 30}, {1e6, 1e6});
  EXPECT_LT(Draw(giant).LargestError([](Vec2 p) { return Saturate(30.5 - p.x); }), kCode);
  giant.feather = 10;
  EXPECT_LT(TilesOf({{giant}}).segments.size(), 10);
  EXPECT_EQ(Draw(Ellipse({}, {1e7, 1e7})).Sum(), kSize.width * kSize.height);

  MatteShape away = Ellipse({-300, 30}, {200, 200});
  EXPECT_TRUE(TilesOf({{away}}).links.empty());
  away.feather = 200;
  EXPECT_NEAR(Draw(away).At(0, 30), 0.4975, kCode);
  away.outline.controls[0].x = NAN;
  EXPECT_EQ(Draw(away).Sum(), 0);
}

TEST_P(RasterizeTest, ALongExposureIsDrawnInBatches) {
  MatteShape disc = Ellipse({30, 28}, {18, 16});
  disc.outline.feather.assign(disc.outline.controls.size(), {40, 25});
  MatteScene scene = {{kSize}, std::vector(150, std::vector{disc})};
  scene.instants.resize(300);
  ASSERT_LT(TilesOf(scene.instants).instants, 150);
  const Matte once = Draw(disc);
  EXPECT_LT(Draw(scene).LargestError([&](Vec2 p) { return once.At(p.x, p.y) / 2; }), 1e-5);
}

ROTOFOLD_TEST_ON_BACK_ENDS(RasterizeTest);

}  // namespace
}  // namespace rotofold
