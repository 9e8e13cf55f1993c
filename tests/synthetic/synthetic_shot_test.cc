#include "synthetic/synthetic_shot.h"

#include "project/validate.h"
#include "spline/curve.h"
#include "support/errors.h"
#include "synthetic/posture.h"

namespace rotofold {
namespace {

constexpr Size kSize = {320, 180};

Vec2 TruePoint(const Shape& shape, int frame, CurvePlace place) {
  return PositionStencil(shape.topology, place)(shape.keys[frame].value.controls);
}

double RmsDifference(const Image& a, const Image& b) {
  double sum = 0;
  for (size_t i = 0; i < a.values.size(); ++i) sum += std::pow(a.values[i] - b.values[i], 2);
  return std::sqrt(sum / static_cast<double>(a.values.size()));
}

TEST(SyntheticShot, PoseHasAnExactInverse) {
  for (const double frame : {0.0, 5.5, 17.0}) {
    const Posture pose({.seed = 3}, frame);
    for (int i = 0; i < 2000; ++i) {
      const Vec2 rest = {std::fmod(0.618 * i, 2.4) - 1.4, std::fmod(0.0137 * i, 1.2) - 0.6};
      ASSERT_LT(Length(pose.ToRest(pose.ToImage(rest)) - rest), 1e-9);
    }
  }
}

TEST(SyntheticShot, TruthStaysOnItsFeatures) {
  for (const TruthStyle style : {TruthStyle::kOutline, TruthStyle::kStudio}) {
    const SyntheticOptions options = {.frames = 24, .style = style};
    const Project truth = MakeSyntheticShot(options).truth;
    Validate(truth);
    for (const Shape& shape : truth.shapes) {
      if (shape.name == "garbage") continue;
      for (int segment = 0; segment < shape.topology.NumSegments(); ++segment) {
        const Vec2 rest = Posture(options, 0).ToRest(TruePoint(shape, 0, {segment}));
        ASSERT_LT(Length(Posture(options, 12).ToImage(rest) - TruePoint(shape, 12, {segment})),
                  1e-3);
      }
    }
  }
}

TEST(SyntheticShot, TheFootageChangesColourAtTheTrueOutline) {
  const SyntheticShot shot = MakeSyntheticShot({.size = {640, 360}, .frames = 9, .grain = 0});
  const Shape& shape = shot.truth.shapes.front();
  const Image image = shot.plate->Read(8);
  // The skin is much redder than it is blue, and the river bed is not.
  const auto warmth = [&](double outward) {
    double sum = 0;
    for (int segment = 0; segment < shape.topology.NumSegments(); ++segment) {
      const Vec2 along =
          TangentStencil(shape.topology, {segment, 0.5})(shape.keys[8].value.controls);
      const Vec2 p =
          TruePoint(shape, 8, {segment, 0.5}) + outward * Normalized({along.y, -along.x});
      const float* pixel = image.Pixel(static_cast<int>(p.x), static_cast<int>(p.y));
      sum += pixel[0] - pixel[2];
    }
    return sum / shape.topology.NumSegments();
  };
  EXPECT_GT(warmth(-1.5), 0.3);
  EXPECT_LT(warmth(1.5), 0.03);
  EXPECT_NEAR(warmth(0), (warmth(-1.5) + warmth(1.5)) / 2, 0.06);
}

TEST(SyntheticShot, StudioStyleIsDrawnAsStudiosDraw) {
  int parts = 0;
  int strokes = 0;
  const Project truth = MakeSyntheticShot({.frames = 1, .style = TruthStyle::kStudio}).truth;
  for (const Shape& shape : truth.shapes) {
    EXPECT_EQ(shape.topology.basis, Basis::kBSpline);
    if (!shape.topology.closed) {
      ++strokes;
    } else if (shape.name != "garbage") {
      ++parts;
      EXPECT_THAT(shape.topology.num_points, testing::AllOf(testing::Ge(8), testing::Le(16)));
    }
  }
  EXPECT_EQ(parts, 10);
  EXPECT_EQ(strokes, 6);
  EXPECT_EQ(truth.shapes.back().name, "garbage");
}

TEST(SyntheticShot, ARegionIsACropOfTheFrame) {
  const auto plate =
      MakeSyntheticShot(
          {.size = kSize, .style = TruthStyle::kStudio, .shutter = 180, .hidden = {3, 5}})
          .plate;
  const PixelRect region = {37, 51, 200, 77};
  EXPECT_EQ(plate->Read(4, region), Crop(plate->Read(4), region));
}

TEST(SyntheticShot, WhenStillOnlyTheGrainChanges) {
  const SyntheticShot shot = MakeSyntheticShot({.size = kSize, .grain = 0.02, .speed = 0});
  EXPECT_EQ(shot.truth.shapes[0].keys[0].value, shot.truth.shapes[0].keys[30].value);
  EXPECT_NEAR(RmsDifference(shot.plate->Read(0), shot.plate->Read(30)), 0.02 * std::sqrt(2), 5e-4);
}

TEST(SyntheticShot, CanBePeriodicOrRigid) {
  const auto shape_of = [](const SyntheticOptions& o) {
    return MakeSyntheticShot(o).truth.shapes[0];
  };
  const auto drift = [](const Shape& shape) {
    return Length(TruePoint(shape, 3, {30}) - TruePoint(shape, 3 + kStrideFrames, {30}));
  };
  EXPECT_LT(drift(shape_of({.periodic = true})), 1e-6);
  EXPECT_GT(drift(shape_of({})), 5);
  const auto bend = [](const Shape& shape) {
    const auto ratio = [&](int frame) {
      const Vec2 nose = TruePoint(shape, frame, {0});
      return Length(TruePoint(shape, frame, {11}) - nose) /
             Length(TruePoint(shape, frame, {38}) - nose);
    };
    return std::abs(ratio(0) - ratio(9));
  };
  EXPECT_LT(bend(shape_of({.rigid = true})), 1e-6);
  EXPECT_GT(bend(shape_of({})), 0.01);
}

TEST(SyntheticShot, TheBarHidesTheTailOnItsFramesAlone) {
  SyntheticOptions options = {.size = kSize, .style = TruthStyle::kStudio, .grain = 0};
  const auto clear = MakeSyntheticShot(options).plate;
  options.hidden = {10, 19};
  const SyntheticShot shot = MakeSyntheticShot(options);
  const Box bar = BoundingBox(shot.occluder->keys[0].value.controls);
  const Shape& tip = *std::ranges::find(shot.truth.shapes, "tail tip", &Shape::name);
  for (int frame = 10; frame <= 19; ++frame) {
    for (int i = 0; i < tip.topology.num_points; ++i) {
      ASSERT_TRUE(bar.Contains(TruePoint(tip, frame, {i})));
    }
  }
  const PixelRect hidden = PixelsAround(bar, 0, kSize);
  EXPECT_EQ(shot.plate->Read(10, hidden), shot.plate->Read(19, hidden));
  for (const int frame : {9, 20}) EXPECT_EQ(shot.plate->Read(frame), clear->Read(frame));
}

TEST(SyntheticShot, KeepsEveryNthKeyAndTheLast) {
  const Project sparse = KeepEveryNthKey(MakeSyntheticShot({.frames = 24}).truth, 10);
  std::vector<int> frames;
  for (const ShapeKey& key : sparse.shapes[0].keys) frames.push_back(key.frame);
  EXPECT_THAT(frames, testing::ElementsAre(0, 10, 20, 23));
}

TEST(SyntheticShot, TakesAnySizeAndRefusesNonsense) {
  EXPECT_EQ(MakeSyntheticShot({.size = {1, 3}, .shutter = 360}).plate->Read(1).height, 3);
  EXPECT_THAT([] { MakeSyntheticShot({.frames = 0}); }, FailsWith("frames", "not 0"));
  EXPECT_THAT([] { MakeSyntheticShot({.hidden = {40, 50}}); }, FailsWith("hidden", "not 50"));
}

}  // namespace
}  // namespace rotofold
