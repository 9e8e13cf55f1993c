#include "engine/solve.h"

#include <numeric>

#include "base/parallel.h"
#include "engine/drag.h"
#include "engine/guide.h"
#include "engine/preview.h"
#include "engine/render.h"
#include "engine/suggest.h"
#include "evidence/polyline.h"
#include "plate/image_file.h"
#include "project/evaluate.h"
#include "project/gaps.h"
#include "support/errors.h"
#include "support/files.h"
#include "synthetic/synthetic_shot.h"

namespace rotofold {
namespace {

class SolveTest : public testing::Test {
 protected:
  SolveTest() { Generate({.frames = 13}); }

  // Small, and painted only when asked for, so that each test is quick.
  void Generate(SyntheticOptions options) {
    options.size = {384, 216};
    synthetic = MakeSyntheticShot(options);
    project = KeepEveryNthKey(synthetic.truth, 6);
    shot = MakeShot(project, synthetic.plate);
  }

  Shape& shape() { return project.shapes[0]; }
  const ShapeKey& TrueKey(int frame) const { return synthetic.truth.shapes[0].keys[frame]; }
  void UseKeys(const std::vector<int>& frames) {
    shape().keys.clear();
    for (const int frame : frames) shape().keys.push_back(TrueKey(frame));
  }
  // The first frame slides out to the left, and the river bed above the figure comes in after it.
  void PanOverAStill(int pixels) {
    shot.plate = MakePlate(shot.plate->info(), [=, still = synthetic.plate->Read(0)](int frame) {
      Image panned(still.size(), 3);
      for (int y = 0; y < still.height; ++y) {
        for (int x = 0; x < still.width; ++x) {
          const int from = x + pixels * frame;
          std::copy_n(still.Pixel(from % still.width, from < still.width ? y : y % 16), 3,
                      panned.Pixel(x, y));
        }
      }
      return panned;
    });
  }
  void Solve(const SolveOptions& options = {}) {
    Progress progress;
    project = SolveProject(project, shot, {}, options, progress);
    EXPECT_EQ(progress.Fraction(), 1);
  }

  // The mean distance from the true curve to the solved one.
  double Miss(int frame, size_t index = 0) const {
    const Shape& truth = synthetic.truth.shapes[index];
    const Shape& solved = project.shapes[index];
    const Polyline curve = {
        Flatten(solved.topology, WorldOutline(project, solved, frame).controls, 0.02),
        solved.topology.closed};
    const std::vector<double> distances =
        DistancesTo(curve, Flatten(truth.topology, truth.keys[frame].value.controls, 0.02));
    return std::reduce(distances.begin(), distances.end()) / static_cast<double>(distances.size());
  }
  double WorstMiss(size_t index = 0) const {
    double worst = 0;
    for (int frame = shot.frames.first; frame <= shot.frames.last; ++frame)
      worst = std::max(worst, Miss(frame, index));
    return worst;
  }

  SyntheticShot synthetic;
  Project project;
  Shot shot;
};

TEST_F(SolveTest, FollowsTheFootageAndLeavesTheKeysAsDrawn) {
  const std::vector<ShapeKey> drawn = shape().keys;
  const double interpolated = WorstMiss();
  Solve();
  EXPECT_LT(WorstMiss(), std::min(0.5, interpolated / 3));
  EXPECT_EQ(shape().keys, drawn);
  EXPECT_EQ(OutlineAt(shape(), 6), drawn[1].value);
  EXPECT_THAT(StaleGaps(project, shape(), shot.frames), testing::IsEmpty());
}

TEST_F(SolveTest, TheFramesBesideAKeyDoNotPopEvenIfItWasDrawnOffTheEdge) {
  Generate({.frames = 7, .speed = 0});
  for (ShapeKey& key : shape().keys)
    key.value = Transformed(key.value, Homography::Translation({1.2, 0.8}));
  Solve();
  const std::vector<Vec2> beside = OutlineAt(shape(), 1).controls;
  for (size_t i = 0; i < beside.size(); i += 3)
    EXPECT_LT(Length(beside[i] - shape().keys[0].value.controls[i]), 0.4);
}

TEST_F(SolveTest, OneKeyIsTrackedBothWaysUpToTheLifetime) {
  UseKeys({5});
  shape().last_frame = 10;
  Solve();
  for (int frame = 0; frame <= 10; ++frame) EXPECT_LT(Miss(frame), 0.8) << frame;
  EXPECT_EQ(FindSolvedFrame(shape(), 11), nullptr);
}

TEST_F(SolveTest, DegenerateKeysGiveAFiniteSolution) {
  const Outline drawn = TrueKey(0).value;
  Outline hinged = Transformed(drawn, Homography::Translation({9, 4}));
  hinged.controls[0] = drawn.controls[0];
  const Outline dot = {std::vector(drawn.controls.size(), Vec2{50, 50})};
  const Outline off_frame = Transformed(drawn, Homography::Translation({-5000, 9000}));
  shape().last_frame = 4;
  for (const auto& [first, second] :
       {std::pair(drawn, drawn), {drawn, hinged}, {dot, dot}, {dot, drawn}, {off_frame, drawn}}) {
    shape().keys = {{0, first}, {3, second}};
    Solve();
    for (const int frame : {1, 2, 4}) {
      for (const Vec2 control : FindSolvedFrame(shape(), frame)->outline.controls)
        ASSERT_LT(Length(control), 1e5);
    }
  }
}

TEST_F(SolveTest, ASliverIsSolvedWhereverItLies) {
  Generate({.frames = 3, .speed = 0});
  shape().topology = {Basis::kBSpline, true, 4};
  for (int row = 8; row < 216; row += 8) {
    const double y = row;
    shape().keys = {{0, {{{20, y - 0.3}, {50, y - 0.3}, {50, y + 0.3}, {20, y + 0.3}}}}};
    Solve();
    EXPECT_NEAR(OutlineAt(shape(), 1).controls[0].y, y, 8);
  }
}

TEST_F(SolveTest, ATrackerThatLosesTheObjectDoesNotPinTheShape) {
  for (ShapeKey& key : shape().keys)
    key.value = Transformed(TrueKey(0).value, Homography::Translation({5.0 * key.frame, 0}));
  shot.plate = MakePlate(shot.plate->info(), [&](int) { return Image(shot.size, 3, 0.5); });
  Solve();
  EXPECT_LT(Length(OutlineAt(shape(), 3).controls[0] - TrueKey(0).value.controls[0] - Vec2{15, 0}),
            1);
}

TEST_F(SolveTest, FollowsAStrideBetweenTwoKeysThatAreAlike) {
  Generate({.frames = kStrideFrames + 1, .periodic = true});
  UseKeys({0, kStrideFrames});
  Solve();
  EXPECT_LT(WorstMiss(), 0.8);
}

TEST_F(SolveTest, ABlackFrameDisturbsNoOtherFrame) {
  shot.plate = MakePlate(shot.plate->info(), [&](int frame) {
    return frame == 2 ? Image(shot.size, 3) : synthetic.plate->Read(frame);
  });
  for (const std::vector<int>& keys : {std::vector{0, 6}, std::vector{0}}) {
    UseKeys(keys);
    shape().last_frame = 6;
    Solve();
    for (const int frame : {1, 3, 4, 5}) EXPECT_LT(Miss(frame), 0.8) << frame;
    EXPECT_LT(Miss(2), 1.5);
  }
}

TEST_F(SolveTest, FollowsAShapeThatPansOutOfTheFrameToAKeyBeyondIt) {
  constexpr int kPan = 30;
  PanOverAStill(kPan);
  const auto truth = [&](int frame) {
    return Transformed(TrueKey(0).value, Homography::Translation({-1.0 * kPan * frame, 0}));
  };
  shape().keys = {{0, truth(0)}, {12, truth(12)}};
  Solve();
  for (const int frame : {3, 6, 8}) {
    const Vec2 front = BoundingBox(OutlineAt(shape(), frame).controls).max;
    EXPECT_LT(Length(front - BoundingBox(truth(frame).controls).max), 4) << frame;
  }
}

TEST_F(SolveTest, AShapeThatLeavesTheFrameAfterItsLastKeyRestsNearbyAndIsNotInDoubt) {
  Generate({.frames = 40});
  PanOverAStill(17);
  UseKeys({0});
  Solve();
  const auto front = [&](int frame) {
    return BoundingBox(OutlineAt(shape(), frame).controls).max.x;
  };
  for (int frame = static_cast<int>(front(0) / 17) + 2; frame < 40; ++frame)
    EXPECT_LT(front(frame), 0) << frame;
  EXPECT_GT(front(39), -250);
  EXPECT_THAT(FindSolvedFrame(shape(), 39)->doubt, testing::Each(testing::Lt(1)));
}

TEST_F(SolveTest, BackgroundInsideALoneKeyIsNotTrailedBehind) {
  Generate({.frames = 20, .rigid = true});
  UseKeys({0});
  shape().keys[0].value = Transformed(TrueKey(0).value, Homography::Translation({-2.5, 2.5}));
  Solve();
  const Polyline truth = {Flatten(shape().topology, TrueKey(19).value.controls, 0.1)};
  const std::vector<Vec2> solved = Flatten(shape().topology, OutlineAt(shape(), 19).controls, 0.1);
  EXPECT_LT(std::ranges::max(DistancesTo(truth, solved)), 6);
}

TEST_F(SolveTest, AHoldKeyIsNotDrawnTowardsTheNext) {
  shape().keys[0].interpolation = Interpolation::kHold;
  shape().keys[1].value = Transformed(shape().keys[1].value, Homography::Translation({60, 0}));
  Solve();
  EXPECT_LT(Miss(5), 0.8);
}

TEST_F(SolveTest, AFullSolveDependsOnTheKeysAloneAndNotOnTheThreadCount) {
  SetThreadCount(1);
  Solve();
  const Project first = project;
  shape().keys.insert(shape().keys.begin() + 1, TrueKey(3));
  Solve({.only_stale = true});
  EXPECT_EQ(shape().solution.back(), first.shapes[0].solution.back());
  shape().keys.erase(shape().keys.begin() + 1);
  SetThreadCount(3);
  Solve();
  SetThreadCount(0);
  EXPECT_TRUE(project == first);
}

TEST_F(SolveTest, LockedFramesSurviveAFullSolveAndAnchorTheirNeighbours) {
  Solve();
  shape().locked_ranges = {{3, 4}};
  const Shape before = shape();
  shape().keys[1].value = Transformed(shape().keys[1].value, Homography::Translation({6, 0}));
  Solve();
  for (const int frame : {3, 4})
    EXPECT_EQ(*FindSolvedFrame(shape(), frame), *FindSolvedFrame(before, frame));
  EXPECT_LT(Miss(2), 0.5);
  EXPECT_GT(Miss(5), 0.5);

  shape().last_frame = 3;
  Solve();
  EXPECT_EQ(*FindSolvedFrame(shape(), 4), *FindSolvedFrame(before, 4));
  EXPECT_EQ(FindSolvedFrame(shape(), 5), nullptr);
}

TEST_F(SolveTest, ALockedShapeKeepsItsSolutionThroughAFullSolve) {
  shape().locked = true;
  Solve({.sources = {.edges = false}});
  EXPECT_FALSE(shape().solution.empty());
  Progress progress;
  EXPECT_TRUE(SolveProject(project, shot, {}, {}, progress) == project);
}

TEST_F(SolveTest, SolvesInTheImageAndStoresInTheShapesOwnSpace) {
  shape().transform.keys = {{0, Homography::Scaling({2, 2})},
                            {12, Homography::Translation({40, 9})}};
  for (ShapeKey& key : shape().keys)
    key.value = Transformed(key.value, shape().transform.At(key.frame).Inverse());
  Solve();
  EXPECT_LT(WorstMiss(), 0.5);
}

TEST_F(SolveTest, RotoPlusPlusBeatsInterpolationButNotTheDefault) {
  const double interpolated = Miss(3);
  shape().settings.method = SolveMethod::kRotoPlusPlus;
  Solve();
  const double on_manifold = Miss(3);
  shape().settings.method = SolveMethod::kRotofold;
  Solve();
  EXPECT_LT(on_manifold, interpolated);
  EXPECT_LT(Miss(3), on_manifold);
}

TEST_F(SolveTest, StudioShapesAllBeatInterpolationOrMatchIt) {
  Generate({.frames = 7, .style = TruthStyle::kStudio});
  std::vector<double> interpolated(project.shapes.size());
  for (size_t i = 0; i < interpolated.size(); ++i) interpolated[i] = Miss(3, i);
  Solve();
  for (size_t i = 0; i < interpolated.size(); ++i) {
    EXPECT_LT(Miss(3, i), std::max(interpolated[i], 0.6)) << project.shapes[i].name;
  }
}

TEST_F(SolveTest, AnOccluderIsSolvedForTheShapeItHidesAndThenLeftAlone) {
  Generate({.frames = 7, .hidden = {2, 4}});
  Solve();
  const double fooled = Miss(3);
  shape().settings.occluders = {synthetic.occluder->id};
  project.shapes.push_back(*synthetic.occluder);
  Progress progress;
  const Project alone = SolveProject(project, shot, std::array{shape().id}, {}, progress);
  Solve();
  EXPECT_LT(Miss(3), fooled);
  EXPECT_EQ(alone.shapes[0], shape());
  EXPECT_EQ(alone.shapes[1], *synthetic.occluder);
}

TEST_F(SolveTest, StopsWhenCancelled) {
  Progress progress;
  shot.plate = MakePlate(shot.plate->info(), [&](int frame) {
    if (frame == 3) progress.Cancel();
    return synthetic.plate->Read(frame);
  });
  EXPECT_THROW(SolveProject(project, shot, {}, {}, progress), Cancelled);
}

TEST_F(SolveTest, APreviewBendsOnlyTheGapsBesideTheEditAndKeepsTheirMotion) {
  Solve();
  const Shape before = shape();
  shape().keys.insert(shape().keys.begin() + 1,
                      {2, Transformed(OutlineAt(before, 2), Homography::Translation({8, 0}))});
  shape().solution = PreviewShape(project, shot, before, shape());
  EXPECT_EQ(shape().solution.back(), before.solution.back());
  EXPECT_EQ(StaleGaps(project, shape(), shot.frames).size(), 2U);
  EXPECT_LT(
      Length(OutlineAt(shape(), 4).controls[0] - OutlineAt(before, 4).controls[0] - Vec2{4, 0}),
      0.5);
}

TEST_F(SolveTest, ADragLandsExactlyHoldsPinsAndStartsFromTheOutlineAsItIs) {
  const Outline before = OutlineAt(shape(), 3);
  const IntelligentDrag drag(project, shot.plate, shape(), 3, std::array{5}, std::array{7});
  EXPECT_EQ(drag.Step({}), before);
  const Outline after = drag.Step({9, -4});
  EXPECT_LT(Length(after.controls[3 * 5] - before.controls[3 * 5] - Vec2{9, -4}), 1e-9);
  EXPECT_EQ(after.controls[3 * 7], before.controls[3 * 7]);
  EXPECT_NE(after.controls[3 * 4], before.controls[3 * 4]);
}

TEST_F(SolveTest, ADragTakesTheMapsManifoldOnlyIfTheKeysAreTheSame) {
  Progress progress;
  const LatentMap map = MakeLatentMap(project, shot, shape(), nullptr, "cpu", progress);
  const auto dragged = [&](const LatentMap* given) {
    return IntelligentDrag(project, nullptr, shape(), 3, std::array{5}, {}, given).Step({9, -4});
  };
  EXPECT_EQ(dragged(&map), dragged(nullptr));
  UseKeys({0, 4, 9});
  EXPECT_EQ(dragged(&map), dragged(nullptr));
}

TEST_F(SolveTest, ADragDrawsItsNeighboursOntoTheEdgeUnlessTheShapeFollowsNone) {
  const auto dragged = [&](size_t index, int point, Vec2 offset, bool use_edges) {
    Shape changed = project.shapes[index];
    changed.settings.use_edges = use_edges;
    return IntelligentDrag(project, shot.plate, changed, 0, std::array{point}, {}).Step(offset);
  };
  // Three points along the belly, two of them off one way and the middle one the other.
  const Vec2 error = {0, 3};
  Outline spoilt = TrueKey(0).value;
  for (int i = 3 * 17; i < 3 * 20; ++i) spoilt.controls[i] += i / 3 == 18 ? error : -error;
  std::array<double, 2> misses = {};
  for (const bool use_edges : {false, true}) {
    shape().keys[0].value = spoilt;
    shape().keys[0].value = dragged(0, 18, -error, use_edges);
    misses[use_edges ? 1 : 0] = Miss(0);
  }
  EXPECT_LT(misses[1], 0.5 * misses[0]);

  Generate({.frames = 2, .style = TruthStyle::kStudio});
  const size_t garbage = project.shapes.size() - 1;
  EXPECT_EQ(dragged(garbage, 2, error, true), dragged(garbage, 2, error, false));
}

TEST_F(SolveTest, SuggestsTheGapWhereTheFootageMisleads) {
  shot.plate = MakePlate(shot.plate->info(), [&](int frame) {
    return frame == 9 || frame == 10 ? Image(shot.size, 3, 0.5) : synthetic.plate->Read(frame);
  });
  Solve();
  const std::vector<Suggestion> suggestions = SuggestKeys(project);
  ASSERT_EQ(suggestions.size(), 2U);
  EXPECT_NEAR(suggestions[0].frame, 9.5, 1.5);
  EXPECT_GT(suggestions[0].benefit, 1.5 * suggestions[1].benefit);
}

TEST_F(SolveTest, AGuideWithHolesAndDroppedFramesBecomesASteadySpline) {
  const ScratchFolder folder;
  for (int frame = 0; frame <= 12; ++frame) {
    Image matte = RenderMatte(synthetic.truth, shot, frame);
    for (size_t i = frame; i < matte.values.size(); i += 23) matte.values[i] = 1 - matte.values[i];
    if (frame == 4) std::ranges::fill(matte.values, 0.0F);
    if (frame != 7) WriteImage(folder / fmt::format("{:03}.png", frame), matte);
  }
  Progress progress;
  project.shapes = {ShapeFromGuide(shot, folder / "###.png", progress)};
  AssignIds(project);
  EXPECT_LE(shape().keys.size(), 4U);
  Solve();
  EXPECT_LT(WorstMiss(), 1);

  shot.size.width += 1;
  EXPECT_THAT([&] { OpenGuide(shot, folder / "###.png"); }, FailsWith("384x216", "385x216"));
}

}  // namespace
}  // namespace rotofold
