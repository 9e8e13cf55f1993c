#include <cmath>
#include <fstream>
#include <future>
#include <numbers>
#include <numeric>
#include <utility>

#include <gmock/gmock.h>
#include <rotofold/rotofold.h>

#include "support/files.h"
#include "support/program.h"

// These see what a client sees: the public header and the shared library.

namespace rotofold {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

auto Refuses(const std::string& cause) { return testing::ThrowsMessage<Error>(HasSubstr(cause)); }

Spline Square(double x, double y, double side = 10) {
  Spline spline;
  for (const Point corner : {Point{x, y}, {x + side, y}, {x + side, y + side}, {x, y + side}}) {
    spline.push_back({corner, corner, corner});
  }
  return spline;
}

double Area(const Matte& matte) { return std::reduce(matte.values.begin(), matte.values.end()); }

class Api : public testing::Test {
 protected:
  Api() { project_.SetKey(box_, 10, Square(30, 10)); }

  Project OpenText(const std::string& shape) {
    std::ofstream(folder_ / "typed.json")
        << R"({"format": "rotofold", "version": 1, "size": [64, 48], "shapes": [)" << shape << "]}";
    return Project::Open(folder_ / "typed.json");
  }

  ScratchFolder folder_;
  Project project_ = Project::Blank({64, 48}, {0, 10});
  ShapeId box_ = project_.AddShape("box", 0, Square(10, 10));
};

TEST_F(Api, InterpolatesKeysAndRendersThem) {
  EXPECT_DOUBLE_EQ(project_.SplineAt(box_, 5)[0].position.x, 20);
  const Matte matte = project_.RenderMatte(5);
  ASSERT_EQ(matte.values.size(), 64 * 48);
  EXPECT_NEAR(Area(matte), 100, 1e-3);
  EXPECT_NEAR(matte.values[15 * 64 + 20], 1, 1e-5);
  EXPECT_NEAR(matte.values[15 * 64 + 19], 0, 1e-5);
  EXPECT_GT(project_.RenderMatte(5, {.shutter_angle = 360}).values[15 * 64 + 19], 0.1);
}

TEST_F(Api, ChoosesAndRemovesShapes) {
  const ShapeId small = project_.AddShape("small", 0, Square(50, 40, 4));
  EXPECT_NEAR(Area(project_.RenderMatte(0)), 116, 1e-3);
  EXPECT_NEAR(Area(project_.RenderMatte(0, {.shapes = {small}})), 16, 1e-3);
  project_.RemoveShape(small);
  EXPECT_NEAR(Area(project_.RenderMatte(0)), 100, 1e-3);
  EXPECT_THAT([&] { project_.Solve({.shapes = {small}}); }, Refuses("no shape"));
}

TEST_F(Api, SavesAndOpensWithTheSameIds) {
  Spline curved = Square(1, 2);
  curved[0] = {{1, 2}, {3, 4}, {5, 6}};
  project_.SetKey(box_, 4, curved);
  project_.RemoveKey(box_, 10);
  project_.Save(folder_ / "shot.json");
  EXPECT_THAT(Contents(folder_ / "shot.json"), testing::ContainsRegex("1, ?2, ?3, ?4, ?5, ?6"));
  const Project opened = Project::Open(folder_ / "shot.json");
  const ShapeInfo shape = opened.Shapes().at(0);
  EXPECT_EQ(shape.id, box_);
  EXPECT_EQ(shape.name, "box");
  EXPECT_THAT(shape.keys, ElementsAre(0, 4));
  EXPECT_EQ(opened.SplineAt(box_, 4)[0].out.y, 6);
}

TEST_F(Api, RefusesBadInputAndKeepsTheProject) {
  project_.Save(folder_ / "before.json");
  EXPECT_THAT([&] { project_.SetKey(box_, 3, Spline(5)); },
              Refuses("shape \"box\", frame 3: has 5 points"));
  EXPECT_THAT([&] { project_.SetKey(box_, 3, Square(NAN, 0)); }, Refuses("frame 3"));
  EXPECT_THAT([&] { project_.SetKey(box_, 50'000'000, Square(0, 0)); }, Refuses("limit"));
  EXPECT_THAT([&] { project_.AddShape("empty", 0, {}); }, Refuses("0 points"));
  EXPECT_THAT([&] { project_.RenderMatte(0, {.shutter_angle = NAN}); }, Refuses("shutter"));
  EXPECT_THAT([&] { project_.RenderMatte(0, {.shutter_phase = 90}); }, Refuses("shutter_angle"));
  EXPECT_THAT([&] { project_.RenderFiles(folder_ / "#.png", {.frames = {{5, 2}}}); },
              Refuses("5 comes after 2"));
  EXPECT_THAT([&] { project_.Export(folder_ / "a.nk", {.tolerance = 0}); }, Refuses("tolerance"));
  EXPECT_THAT([&] { project_.Import(folder_ / "missing.nk"); }, Refuses("missing.nk"));
  EXPECT_THAT([&] { Project::Blank({0, 0}, {0, 1}); }, Refuses("size"));
  project_.Save(folder_ / "after.json");
  EXPECT_EQ(Contents(folder_ / "after.json"), Contents(folder_ / "before.json"));
}

TEST_F(Api, NeverGivesOutAStaleFrame) {
  project_.Solve();
  const Project snapshot = project_;
  project_.SetKey(box_, 10, Square(40, 10));
  EXPECT_THAT([&] { project_.SplineAt(box_, 5); }, Refuses("stale"));
  EXPECT_THAT([&] { project_.RenderMatte(5); }, Refuses("stale"));
  EXPECT_THAT([&] { project_.SuggestKeys(); }, Refuses("stale"));
  project_.Solve({.only_stale = true});
  EXPECT_NEAR(project_.SplineAt(box_, 5)[0].position.x, 25, 0.5);
  EXPECT_NEAR(snapshot.SplineAt(box_, 5)[0].position.x, 20, 0.5);
}

TEST_F(Api, KeysAreInTheImageUnderATransform) {
  Project moved = OpenText(R"({"name": "moved", "transform": [2, 0, 5, 0, 2, 0, 0, 0, 1],
      "keys": [{"frame": 0, "points": [[1,1,1,1,1,1], [2,1,2,1,2,1], [2,2,2,2,2,2], [1,2,1,2,1,2]]}]})");
  const ShapeId shape = moved.Shapes().at(0).id;
  EXPECT_DOUBLE_EQ(moved.SplineAt(shape, 0)[0].position.x, 7);
  moved.SetKey(shape, 3, Square(20, 20));
  EXPECT_EQ(moved.frames().last, 3);
  EXPECT_NEAR(Area(moved.RenderMatte(3)), 100, 1e-3);
}

TEST_F(Api, ExportsAndImports) {
  project_.Export(folder_ / "box.nk");
  const Project alone = Project::FromSplines(folder_ / "box.nk");
  EXPECT_EQ(alone.size().width, 64);
  EXPECT_NEAR(alone.SplineAt(alone.Shapes().at(0).id, 5)[0].position.x, 20, 1e-3);
  EXPECT_THAT([&] { alone.Save(folder_ / "box.nk"); }, Refuses("end the name in .json"));
  project_.Import(folder_ / "box.nk", {.frame_offset = 2});
  EXPECT_THAT(project_.Shapes().at(1).keys, ElementsAre(2, 12));
}

TEST_F(Api, LoadsModulesWhereverTheClientRuns) {
  project_.RenderFiles(folder_ / "plate/####.exr", {.frames = {{2, 6}}});
  Project footage = Project::FromFootage(folder_ / "plate/####.exr");
  EXPECT_EQ(footage.frames().first, 2);
  EXPECT_EQ(footage.size().height, 48);
  EXPECT_THAT([&] { footage.AddShape("late", 7, Square(0, 0)); }, Refuses("outside the footage"));
  EXPECT_THAT([&] { footage.Save(folder_ / "plate/0002.exr"); }, Refuses("footage"));
}

TEST(ApiOnFootage, SolvesAsTheCommandDoesAndCanBeCancelled) {
  const ScratchFolder folder;
  ASSERT_EQ(RunRotofold({"demo", "--out", ".", "--size", "320x180", "--length", "9"}, folder.path())
                .status,
            0);
  ASSERT_EQ(RunRotofold({"solve", "project.json", "--out", "command.json"}, folder.path()).status,
            0);
  Project project = Project::Open(folder / "project.json");

  Progress cancelled;
  cancelled.Cancel();
  EXPECT_THROW(project.Solve({}, cancelled), Cancelled);
  EXPECT_TRUE(project.SuggestKeys().empty());

  const Progress progress;
  std::async(std::launch::async, [&] { project.Solve({.device = Device::kCpu}, progress); }).get();
  EXPECT_EQ(progress.Fraction(), 1);
  project.Save(folder / "library.json");
  EXPECT_EQ(Contents(folder / "library.json"), Contents(folder / "command.json"));

  const Suggestion best = project.SuggestKeys().at(0);
  EXPECT_THAT(best.frame, testing::AllOf(testing::Gt(0), testing::Lt(8)));
  const Lifted lifted = project.Lift(best.shape);
  ASSERT_EQ(lifted.positions.size(), 9);
  EXPECT_NEAR(lifted.positions[4][0].x, project.SplineAt(best.shape, 4)[0].position.x, 3);
}

TEST(ApiOnFootage, ThreadsShareAProjectAndSolveItsCopies) {
  const ScratchFolder folder;
  Project drawn = Project::Blank({64, 48}, {0, 5});
  drawn.SetKey(drawn.AddShape("box", 0, Square(10, 10, 20)), 5, Square(20, 15, 20));
  drawn.RenderFiles(folder / "plate.mov");
  drawn.Export(folder / "box.fxs");
  Project project = Project::FromFootage(folder / "plate.mov");
  project.Import(folder / "box.fxs");

  const auto job = [&shared = std::as_const(project)] {
    Project copy = shared;
    copy.Solve();
    return std::pair(copy.RenderMatte(2).values, shared.RenderMatte(2).values);
  };
  std::vector<std::future<decltype(job())>> jobs(4);
  for (auto& each : jobs) each = std::async(std::launch::async, job);
  const auto expected = job();
  EXPECT_NE(expected.first, expected.second);
  for (auto& each : jobs) EXPECT_EQ(each.get(), expected);
}

TEST(ApiLift, FindsTheDepthOfATurningObject) {
  constexpr int kFrames = 20;
  constexpr int kPoints = 12;
  const auto posed = [](int t, int j) {
    const double x = 100 * std::sin(1.7 * j);
    const double z = 80 * std::sin(0.9 * j + 1);
    const double angle = t * std::numbers::pi / 40;
    return Point3{x * std::cos(angle) + z * std::sin(angle), 90 * std::cos(2.3 * j),
                  z * std::cos(angle) - x * std::sin(angle)};
  };
  Tracks tracks(kFrames);
  for (int t = 0; t < kFrames; ++t) {
    for (int j = 0; j < kPoints; ++j) tracks[t].emplace_back(Point{posed(t, j).x, posed(t, j).y});
  }
  tracks[7][3].reset();
  const std::vector<Point3> found = Lift(tracks, {.method = LiftMethod::kRigid}).positions.at(7);
  // Weak perspective leaves the sign of depth open.
  EXPECT_NEAR(std::abs(found[3].z - found[0].z), std::abs(posed(7, 3).z - posed(7, 0).z), 1);
  EXPECT_NEAR(found[3].x, posed(7, 3).x, 1);

  EXPECT_THAT([&] { Lift(tracks, {.intrinsics = Intrinsics{}}); }, Refuses("intrinsics"));
  tracks[2].pop_back();
  EXPECT_THAT([&] { Lift(tracks); }, Refuses("frame 2 has 11 points"));
}

}  // namespace
}  // namespace rotofold
