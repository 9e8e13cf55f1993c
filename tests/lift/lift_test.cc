#include "lift/lift.h"

#include <gtest/gtest.h>

#include "base/parallel.h"
#include "scenes/generate.h"
#include "scenes/score.h"
#include "support/errors.h"
#include "support/files.h"

namespace rotofold::lift {
namespace {

using testing::HasSubstr;

constexpr std::array kLearning = {Method::kProcrustean, Method::kPpca, Method::kPpcaDynamics,
                                  Method::kCoarseToFine, Method::kRigid};

Reconstruction Lifted(const Scene& scene, Options options = {}) {
  options.lens = scene.lens;
  Progress progress;
  return Lift(scene.tracks, options, progress);
}

double ErrorOf(const Reconstruction& result, const Scene& scene) {
  return ShapeError(InCameraFrame(result), scene.truth, scene.lens.perspective());
}

double ErrorOf(const Scene& scene, const Options& options = {}) {
  return ErrorOf(Lifted(scene, options), scene);
}

TEST(Lift, EveryMethodRecoversARigidObject) {
  const Scene scene = GenerateScene({.frames = 20, .points = 12, .modes = 0});
  for (const Method method : kLearning) {
    const Reconstruction result = Lifted(scene, {.method = method});
    EXPECT_LT(ErrorOf(result, scene), 2e-3) << static_cast<int>(method);
    EXPECT_LT(ReprojectionError(result, scene.tracks), 0.05);
    EXPECT_EQ(result.doubt, "");
  }
}

TEST(Lift, TheDefaultCopesWithNoiseGapsAndZoom) {
  const Scene scene =
      GenerateScene({.points = 25, .modes = 3, .zoom = 0.6, .noise = 0.5, .missing = 0.3});
  const Reconstruction result = Lifted(scene);
  EXPECT_LT(ErrorOf(result, scene), 0.05);
  EXPECT_LT(ReprojectionError(result, scene.tracks), 1e-9);
  EXPECT_EQ(result.doubt, "");
}

TEST(Lift, TheDefaultCopesWithTracksThatStartAndEndThroughTheShot) {
  constexpr int kFrames = 40, kPoints = 50, kLife = 24;
  Scene scene = GenerateScene(
      {.frames = kFrames, .points = kPoints, .modes = 1, .deformation = 0.05, .noise = 0.3});
  for (int j = 0; j < kPoints; ++j) {
    const int first = j * (kFrames + kLife - 10) / kPoints - kLife + 5;
    for (int t = 0; t < kFrames; ++t) {
      if (t < first || t >= first + kLife) scene.tracks.Hide(t, j);
    }
  }
  EXPECT_LT(ErrorOf(scene), 0.04);
}

TEST(Lift, PerspectiveTellsNearFromFar) {
  const Scene scene = GenerateScene({.frames = 50, .points = 20, .perspective = true});
  for (const Method method : {Method::kProcrustean, Method::kCoarseToFine}) {
    const Reconstruction result = Lifted(scene, {.method = method});
    EXPECT_LT(ErrorOf(result, scene), 0.08);
    EXPECT_LT(ReprojectionError(result, scene.tracks), 0.5);
    Shapes found = InCameraFrame(result);
    Shapes truth = scene.truth;
    CenterRows(found.positions);
    CenterRows(truth.positions);
    EXPECT_GT(Dot(found[0].Rows(2, 1), truth[0].Rows(2, 1)), 0);
  }
}

TEST(Lift, TheResultDoesNotDependOnUnitsOrThreads) {
  const Scene scene = GenerateScene({.frames = 20, .points = 12, .noise = 0.3, .missing = 0.1});
  Scene small = scene;
  Scale(small.tracks.positions, 1.0 / 1024);
  Scale(small.truth.positions, 1.0 / 1024);
  for (const Method method : kLearning) {
    SetThreadCount(1);
    const Reconstruction one = Lifted(scene, {.method = method});
    SetThreadCount(3);
    EXPECT_EQ(Lifted(scene, {.method = method}).shapes.positions, one.shapes.positions);
    EXPECT_NEAR(ErrorOf(small, {.method = method}), ErrorOf(one, scene), 5e-3);
  }
}

TEST(Lift, PpcaBeatsRigidWithGaps) {
  const Scene scene = GenerateScene({.deformation = 0.08, .noise = 0.5, .missing = 0.3});
  const double rigid = ErrorOf(scene, {.method = Method::kRigid});
  for (const Method method : {Method::kPpca, Method::kPpcaDynamics}) {
    EXPECT_LT(ErrorOf(scene, {.method = method, .modes = 2}), 0.5 * rigid);
  }
}

TEST(Lift, CoarseToFineFindsTheNumberOfModes) {
  for (const int modes : {0, 2, 4}) {
    const Scene scene = GenerateScene({.frames = 36,
                                       .points = 22,
                                       .modes = modes,
                                       .noise = 0.5,
                                       .missing = 0.3,
                                       .perspective = true});
    const Reconstruction result = Lifted(scene, {.method = Method::kCoarseToFine});
    EXPECT_NEAR(result.modes, modes, 1);
    EXPECT_LT(ErrorOf(result, scene), 0.08);
  }
}

TEST(Lift, CoarseToFinePlacesPointsBeyondItsSampleAndCanKeepTheRigidCameras) {
  const Scene scene = GenerateScene({.frames = 20, .points = 150, .modes = 1, .perspective = true});
  const Reconstruction refined = Lifted(scene, {.method = Method::kCoarseToFine, .modes = 1});
  const Reconstruction fixed =
      Lifted(scene, {.method = Method::kCoarseToFine, .modes = 1, .refine_cameras = false});
  EXPECT_LT(ErrorOf(refined, scene), 0.08);
  EXPECT_LT(ReprojectionError(refined, scene.tracks), 0.5 * ReprojectionError(fixed, scene.tracks));
}

TEST(Lift, SaysWhenTheMotionCannotDetermineDepth) {
  for (const int modes : {0, 2}) {
    for (const double noise : {0.0, 0.5}) {
      const Scene scene =
          GenerateScene({.frames = 40, .points = 15, .modes = modes, .turn = 0, .noise = noise});
      EXPECT_THAT(Lifted(scene).doubt, HasSubstr("cannot determine depth")) << modes << noise;
    }
  }
  Scene cut = GenerateScene({.frames = 20, .points = 12});
  for (int t = 0; t < 20; ++t) {
    for (int j = t < 8; j < 12; j += 2) cut.tracks.Hide(t, j);
  }
  EXPECT_THAT(Lifted(cut).doubt, HasSubstr("carry on into frame 8"));
  const Scene still = GenerateScene({.frames = 10, .points = 8, .modes = 0, .turn = 0});
  for (const Method method : kLearning) {
    const Reconstruction result = Lifted(still, {.method = method});
    EXPECT_THAT(result.doubt, HasSubstr("the result is flat"));
    EXPECT_NEAR(ErrorOf(result, still), FlatError(still.truth), 1e-9);
  }
}

TEST(Lift, TheSmallestAndTheWildestInputsGiveFiniteShapes) {
  for (unsigned seed = 1; seed <= 6; ++seed) {
    Scene scene = GenerateScene({.frames = kMinFrames + 4 * static_cast<int>(seed / 3),
                                 .points = kMinPoints + static_cast<int>(seed / 2),
                                 .noise = seed % 3 == 0 ? 500.0 : 0.0,
                                 .perspective = seed % 2 == 0,
                                 .seed = seed});
    scene.tracks.Hide(1, 1);
    for (const Method method : kLearning) {
      const Shapes shapes = InCameraFrame(Lifted(scene, {.method = method}));
      EXPECT_TRUE(std::isfinite(SquaredNorm(shapes.positions))) << seed << static_cast<int>(method);
    }
  }
}

TEST(Lift, NamesWhatTheTracksLack) {
  const auto lifting = [](const Scene& scene) { return [scene] { Lifted(scene); }; };
  EXPECT_THAT(lifting(GenerateScene({.frames = 2})), FailsWith("too few frames: 2"));
  EXPECT_THAT(lifting(GenerateScene({.points = 3})), FailsWith("too few points: 3"));
  Scene scene = GenerateScene({.frames = 5, .points = 6});
  for (int j = 0; j < 4; ++j) scene.tracks.Hide(3, j);
  EXPECT_THAT(lifting(scene), FailsWith("frame 3 has too few points"));
  for (int t = 0; t < 5; ++t) scene.tracks.Hide(t, 2);
  EXPECT_THAT(lifting(scene), FailsWith("point 2 is never seen"));
}

TEST(Lift, CanBeCancelled) {
  for (const Method method : kLearning) {
    Progress progress;
    progress.Cancel();
    EXPECT_THROW(Lift(GenerateScene({}).tracks, {.method = method}, progress), Cancelled);
  }
}

TEST(Lift, AKnownSpacePlacesPointsThatNewTracksNeverShow) {
  const Scene first = GenerateScene({.points = 25});
  const ShapeSpace space = LearnShapeSpace(Lifted(first).shapes, 30, 1e-5);
  Scene second =
      GenerateScene({.frames = 7, .points = 25, .turn = -1.5, .zoom = 1, .missing = 0.2});
  const std::vector<int> some = {0, 2, 3, 5, 6, 8, 9, 11, 12, 14, 15, 17, 18, 20, 21, 23};
  second.tracks = SelectPoints(second.tracks, some);
  EXPECT_LT(ErrorOf(second, {.method = Method::kKnownSpace, .space = space}), 0.02);
  const ShapeSpace collapsed = {space.points, Matrix(3, 25)};
  EXPECT_THAT([&] { Lifted(second, {.method = Method::kKnownSpace, .space = collapsed}); },
              FailsWith("in one place"));
  second.tracks.points.back() = 99;
  EXPECT_THAT([&] { Lifted(second, {.method = Method::kKnownSpace, .space = space}); },
              FailsWith("point 99", "the model has no such point"));
}

TEST(Lift, AReferenceSheetBendsToEachFrame) {
  Scene scene = GenerateScene({.frames = 4, .points = 100, .perspective = true});
  Shapes sheet{{0}, scene.tracks.points, RandomMatrix(3, 100, 1)};
  Scale(sheet.positions, 4);
  for (int j = 0; j < 100; ++j) {
    const Vec3 jitter = PointOf(sheet[0], j);
    SetPoint(sheet[0], j, {30.0 * (j % 10) + jitter.x, 25 * std::floor(j / 10.0) + jitter.y, 0});
  }
  Reconstruction world(scene.tracks, scene.lens);
  for (int t = 0; t < 4; ++t) {
    const double radius = t % 2 == 0 ? 200 : -160;
    world.poses[t].rotation = RotationFromVector({0.4 - 0.2 * t, 0.1 * t, 0.5 * t});
    for (int j = 0; j < 100; ++j) {
      const double angle = (sheet[0][0][j] - 135) / radius;
      SetPoint(world.shapes[t], j,
               {radius * std::sin(angle), sheet[0][1][j] - 110, radius * (1 - std::cos(angle))});
      scene.tracks.Set(t, j, world.Pixel(t, j));
    }
  }
  scene.tracks = HideAtRandom(scene.tracks, 0.15, 1);
  scene.truth = InCameraFrame(world);
  Options options = {.method = Method::kReference, .modes = 0, .reference = sheet};
  const double rigid = ErrorOf(scene, options);
  options.modes.reset();
  EXPECT_LT(ErrorOf(scene, options), 0.25 * rigid);
  options.examples = scene.truth;
  EXPECT_LT(ErrorOf(scene, options), 0.25 * rigid);
}

class LiftRecorded : public testing::Test {
 protected:
  void SetUp() override {
    if (!SharedFolder()) GTEST_SKIP() << "needs ROTOFOLD_SHARED";
  }
  static Scene Load(const char* name, const char* tracks = "tracks.csv") {
    return LoadScene(*SharedFolder() / "tracks" / name, tracks);
  }
};

TEST_F(LiftRecorded, TheDefaultIsRightOnEverySequence) {
  EXPECT_LE(ErrorOf(Load("face", "tracks_missing30.csv")), 0.024);
  for (const auto& [name, limit] : {std::pair{"face", 0.022},
                                    {"shark", 0.069},
                                    {"walking", 0.1},
                                    {"pickup", 0.021},
                                    {"yoga", 0.018}}) {
    const Scene scene = Load(name);
    const Reconstruction result = Lifted(scene);
    EXPECT_LE(ErrorOf(result, scene), limit) << name;
    EXPECT_EQ(result.doubt, "") << name;
  }
}

TEST_F(LiftRecorded, PpcaMatchesItsAuthors) {
  EXPECT_LE(ErrorOf(Load("face"), {.method = Method::kPpca}), 0.035);
  EXPECT_LE(ErrorOf(Load("face", "tracks_missing30.csv"), {.method = Method::kPpca}), 0.035);
  EXPECT_LE(ErrorOf(Load("shark"), {.method = Method::kPpca}), 0.069);
  EXPECT_LE(ErrorOf(Load("shark"), {.method = Method::kPpcaDynamics}), 0.038);
}

TEST_F(LiftRecorded, SurfacesBeatTheRigidSolution) {
  const Scene flag = Load("flag30");
  EXPECT_LT(ErrorOf(flag, {.method = Method::kCoarseToFine}),
            ErrorOf(flag, {.method = Method::kRigid}));
  for (const Scene& scene : {flag, Load("kinect_paper10")}) {
    EXPECT_LT(
        ErrorOf(scene, {.method = Method::kReference, .reference = scene.truth}),
        0.5 * ErrorOf(scene, {.method = Method::kReference, .modes = 0, .reference = scene.truth}));
  }
}

}  // namespace
}  // namespace rotofold::lift
