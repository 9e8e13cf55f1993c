// The trackers and the edge evidence, on small pictures whose truth is known.

#include <random>

#include "evidence/appearance.h"
#include "evidence/cut.h"
#include "evidence/fine_edge.h"
#include "evidence/planar.h"
#include "evidence/ridge.h"
#include "evidence/runs.h"
#include "support/back_ends.h"

namespace rotofold {
namespace {

constexpr PixelRect kWindow = {-16, 16, 160, 128};
constexpr Vec2 kCenter = {60, 80};
constexpr double kRadius = 30;

template <typename Value>
Plane Paint(const Value& value) {
  Plane plane(kWindow);
  for (int y = kWindow.y; y < kWindow.bottom(); ++y) {
    for (int x = kWindow.x; x < kWindow.right(); ++x) plane(x, y) = value(Vec2{x + 0.5, y + 0.5});
  }
  return plane;
}

double Disc(Vec2 p) { return std::clamp(kRadius - Length(p - kCenter) + 0.5, 0.0, 1.0); }

double Texture(Vec2 p) {
  return 20 * std::sin(0.11 * p.x + 2 * std::sin(0.07 * p.y)) +
         15 * std::sin(0.5 * p.y + 0.2 * p.x) + 15 * std::sin(0.43 * p.x - 0.3 * p.y);
}

// A textured red disc over a textured grey ground, each moved by its own map.
ColorPlanes Scene(const Homography& object = {}, Vec2 ground = {}) {
  const Homography back = object.Inverse();
  return {Paint([&](Vec2 p) {
            return 120 + std::lerp(Texture(0.8 * (p - ground)), Texture(back(p)), Disc(back(p)));
          }),
          Plane(kWindow), Paint([&](Vec2 p) { return 60 * Disc(back(p)); })};
}

Polyline Rim(double radius) {
  Polyline rim;
  for (int i = 0; i < 63; ++i)
    rim.points.push_back(kCenter + Homography::Rotation(i / 10.0)({radius, 0}));
  return rim;
}

TEST(Trackers, FollowTheObjectRightUpToItsOutlineOverAMovingGround) {
  const Homography motion = Homography::Translation(kCenter + Vec2{11.3, -6.6}) *
                            Homography::Rotation(0.04) * Homography::Translation(-kCenter);
  const PatchFlow flow =
      MatchLayer(BuildPyramid(Scene()), Paint(Disc), BuildPyramid(Scene(motion, {-5, 2})), {});
  const Homography planar = PlanarFit(flow).Fit(MotionModel::kSimilarity);
  for (const Vec2 point : Rim(kRadius).points) {
    EXPECT_LT(Length(point + flow.At(point) - motion(point)), 0.5);
    EXPECT_LT(Length(planar(point) - motion(point)), 0.15);
  }
}

TEST(FineEdge, FindsABlurredEdgeAtMidShutterAndLearnsTheArtistsOffset) {
  const Plane blurred = Paint(
      [](Vec2 p) { return 100 * std::clamp((kRadius - Length(p - kCenter)) / 4 + 0.5, 0.0, 1.0); });
  const Polyline drawn = Rim(kRadius + 0.8);
  // Eight pixels a frame, with the shutter open for half of it.
  std::vector<Vec2> motion(drawn.size());
  for (int i = 0; i < drawn.size(); ++i) motion[i] = 8 * drawn.Normal(i);
  const EdgeOffsets edges = MeasureEdges({blurred, blurred, blurred}, drawn, motion);
  for (const double offset : LearnHabit(std::array{edges}).offset) EXPECT_NEAR(offset, -0.8, 0.05);
}

TEST(FineEdge, SeesNoEdgeWhereTheKeyCrossesOpenGround) {
  const ColorPlanes picture = Scene();
  const auto mean_presence = [&](double radius) {
    Palette palette;
    palette.Learn(picture, Paint([&](Vec2 p) { return radius - Length(p - kCenter); }), kWindow);
    palette.Finish();
    double sum = 0;
    for (const double presence : EdgePresence(picture, Rim(radius), palette)) sum += presence;
    return sum / Rim(radius).size();
  };
  EXPECT_GT(mean_presence(kRadius), 0.95);
  EXPECT_LT(mean_presence(kRadius + 15), 0.1);
}

TEST(Ridge, SnapsAStrokeOntoItsHair) {
  const auto hair = [](double y) {
    return ColorPlanes{Paint([&](Vec2 p) {
                         return 0.3 * Texture(p) + 100 * std::exp(-(p.y - y) * (p.y - y) / 4);
                       }),
                       Plane(kWindow), Plane(kWindow)};
  };
  Polyline stroke{{}, false};
  for (int x = 20; x < 100; x += 3) stroke.points.push_back({1.0 * x, 70});
  for (const Vec2 point : Ridge(hair(70), stroke).Snap(hair(77.4), stroke).points)
    EXPECT_NEAR(point.y, 77.4, 0.3);
}

TEST(Ridge, MovesAStrokesEndsToTheHairsButNotOntoAnEdge) {
  const auto hair = [](double from, double to) {
    return ColorPlanes{Paint([&](Vec2 p) {
                         const double along = std::clamp(std::min(p.x - from, to - p.x), 0.0, 1.0);
                         const double wall = p.y > 78 ? 200 : 0;
                         return wall + 100 * along * std::exp(-(p.y - 70) * (p.y - 70) / 4);
                       }),
                       Plane(kWindow), Plane(kWindow)};
  };
  Polyline stroke{{}, false};
  for (int x = 20; x <= 98; x += 3) stroke.points.push_back({1.0 * x, 70});
  const Polyline snapped = Ridge(hair(20, 98), stroke).Snap(hair(25, 106), stroke);
  EXPECT_LT(Length(snapped.points.front() - Vec2{25, 70}), 1);
  EXPECT_LT(Length(snapped.points.back() - Vec2{106, 70}), 1);
}

using EdgeKernels = BackEndTest;

TEST_P(EdgeKernels, LikenessMatchesADoubleReference) {
  const ColorPlanes picture = Scene();
  const Reference reference = [] {
    Reference moved;
    moved.color = Scene(Homography::Translation({2, 1}));
    moved.weight = Paint(Disc);
    return moved;
  }();
  const SearchPattern pattern(kWindow.width, 0.5);
  const std::vector runs = {kWindow.width * 40 + 48, kWindow.width * 64 + 96};
  const Likeness likeness = MeasureLikeness(device(), picture, runs, reference, pattern);
  for (const int run : runs) {
    for (int i = run; i < run + kRunLength; ++i) {
      double sum = 0;
      double support = 0;
      for (size_t k = 0; k < pattern.offsets.size(); ++k) {
        const int other = i + pattern.offsets[k];
        double squared = 0;
        for (int c = 0; c < 3; ++c)
          squared += std::pow(picture[c][i] - reference.color[c][other], 2);
        support += 1.0 * pattern.weights[k] * reference.weight[other];
        sum += pattern.weights[k] * reference.weight[other] *
               std::pow(1 + squared / kColorSpread / kColorSpread, -3);
      }
      EXPECT_NEAR(likeness.sum[i], sum, 1e-5);
      EXPECT_NEAR(likeness.support[i], support, 1e-5);
    }
  }
}

TEST_P(EdgeKernels, TheCutFindsTheDiscInNoiseAsTheScalarBackEndDoes) {
  std::mt19937 random(1);
  std::normal_distribution<double> noise(0, 1.5);
  const Plane odds = Paint(
      [&](Vec2 p) { return 2 * Disc(p) - 1 + (Length(p - kCenter) < 50 ? noise(random) : 0); });
  const Plane coverage = CutRegion(device(), odds, Scene());
  const Plane on_scalar = CutRegion(BackEnd("scalar"), odds, Scene());
  const Plane truth = Paint(Disc);
  int wrong = 0;
  for (size_t i = 0; i < truth.size(); ++i) {
    wrong += std::abs(coverage[i] - truth[i]) > 0.75 ? 1 : 0;
    ASSERT_NEAR(coverage[i], on_scalar[i], 1e-3);
  }
  EXPECT_LT(wrong, 40);
}

ROTOFOLD_TEST_ON_BACK_ENDS(EdgeKernels);

}  // namespace
}  // namespace rotofold
