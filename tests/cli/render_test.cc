#include "engine/render.h"

#include "plate/frame_pattern.h"
#include "plate/image_file.h"
#include "project/file.h"
#include "project/gaps.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/program.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr Size kSize = {64, 48};

// The full height of the frame, between two x.
Outline Band(double left, double right) {
  Outline outline;
  for (const Vec2 corner : {Vec2{left, -9}, {right, -9}, {right, 99}, {left, 99}}) {
    outline.controls.insert(outline.controls.end(), 3, corner);
  }
  return outline;
}

Shape Keyed(Id id, std::string name, std::vector<ShapeKey> keys) {
  return {
      .id = id, .name = std::move(name), .topology = {.num_points = 4}, .keys = std::move(keys)};
}

std::vector<std::string> Names(const fs::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

// A band that widens about its middle by 8 pixels a frame on each side, over frames -2 to 1.
class RenderTest : public testing::Test {
 protected:
  RenderTest() { project_.shapes = {Keyed(1, "arm", {{-2, Band(30, 34)}, {1, Band(6, 58)}})}; }

  void AddFootage(double pixel_aspect = 1) {
    project_.plate = folder_ / "plate/p.####.png";
    for (int frame = -2; frame <= 1; ++frame) {
      WriteImage(FramePattern::Parse(project_.plate)->Path(frame), Image(kSize, 3, 0.8f),
                 {.pixel_aspect = pixel_aspect});
    }
  }
  Image Matte(int frame, const MatteOptions& options = {}) const {
    return RenderMatte(project_, OpenShot(project_), frame, options);
  }
  void Render(const std::string& output, RenderOptions options = {}) {
    options.output = folder_ / output;
    RenderFiles(project_, OpenShot(project_), options, progress_);
  }
  ProgramResult Command(std::vector<std::string> arguments) const {
    SaveProject(project_, folder_ / "shot.json");
    arguments.insert(arguments.begin(), {"render", "shot.json"});
    return RunRotofold(arguments, folder_.path());
  }

  ScratchFolder folder_;
  Project project_ = {.size = kSize};
  Progress progress_;
};

TEST_F(RenderTest, AShotFillsInWhatTheProjectLeavesOpen) {
  EXPECT_EQ(OpenShot(project_).frames, (FrameRange{-2, 1}));
  AddFootage(2);
  project_.size.reset();
  project_.frames = {0, 100};
  project_.frame_rate = 25;
  const Shot shot = OpenShot(project_);
  EXPECT_EQ(std::tuple(shot.size, shot.frames, shot.pixel_aspect, shot.frame_rate),
            std::tuple(kSize, FrameRange{0, 1}, 2.0, 25.0));
  project_.size = {1920, 1080};
  EXPECT_THAT([&] { OpenShot(project_); }, FailsWith("1920x1080", "64x48"));
}

TEST_F(RenderTest, BadFootageGivesOneLineAndNoOutput) {
  AddFootage();
  project_.shapes[0].keys[1].frame = 7;
  ProgramResult result = Command({"--out", "out/#.png"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, testing::MatchesRegex("[^\n]*shot.json.*arm.*frame 7.*-2 to 1\n"));
  fs::remove_all(folder_ / "plate");
  result = Command({"--out", "out/#.png"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err,
              testing::MatchesRegex("[^\n]*shot.json.*p.####.png.*No such file[^\n]*\n"));
  EXPECT_FALSE(fs::exists(folder_ / "out"));
}

TEST_F(RenderTest, PartsKeepTheirNumbersAndMatchOneRun) {
  AddFootage();
  ASSERT_EQ(Command({"--out", "whole/m.####.png", "--shutter", "180"}).status, 0);
  for (const char* frames : {"-2--1", "0", "1-1"}) {
    ASSERT_EQ(Command({"--out", "parts/m.%04d.png", "--shutter", "180", "--frames", frames,
                       "--threads", "1"})
                  .status,
              0);
  }
  EXPECT_THAT(Names(folder_ / "parts"),
              ElementsAre("m.-001.png", "m.-002.png", "m.0000.png", "m.0001.png"));
  for (const std::string& name : Names(folder_ / "parts")) {
    EXPECT_EQ(Contents(folder_ / "parts" / name), Contents(folder_ / "whole" / name));
  }
  EXPECT_THAT(Command({"--out", "#.png", "--frames", "0-2"}).err, HasSubstr("-2 to 1"));
  EXPECT_THAT(Command({"--out", "one.png"}).err, HasSubstr("####"));
  EXPECT_THAT(Command({"--out", "#.png", "--shapes", "leg"}).err,
              HasSubstr("no shape named \"leg\""));
  EXPECT_EQ(Command({"--out", "#.png", "--shutter", "nan"}).status, 2);
}

TEST_F(RenderTest, AShapeThatDeformsWithoutMovingIsBlurred) {
  // On frame 0 the right side is at 50, and it travels from 46 to 54.
  const Image centred = Matte(0, {{360}});
  const Image forward = Matte(0, {{360, 0}});
  for (int x = 40; x < 62; ++x) {
    EXPECT_NEAR(*centred.Pixel(x, 9), std::clamp((53.5 - x) / 8, 0.0, 1.0), 1e-3) << x;
    EXPECT_NEAR(*centred.Pixel(63 - x, 9), *centred.Pixel(x, 9), 1e-3) << x;
    EXPECT_NEAR(*forward.Pixel(x, 9), std::clamp((57.5 - x) / 8, 0.0, 1.0), 1e-3) << x;
  }
  project_.shapes[0].motion_blur = false;
  EXPECT_EQ(Matte(0, {{360}}), Matte(0));
}

TEST_F(RenderTest, ShapesThatMoveTogetherBlurWithoutASeam) {
  project_.layers = {{.id = 3}};
  project_.layers[0].transform.keys = {{0}, {2, Homography::Translation({12, 0})}};
  project_.shapes = {Keyed(1, "a", {{0, Band(0, 21)}}), Keyed(2, "b", {{0, Band(20, 40)}})};
  for (Shape& shape : project_.shapes) shape.layer = 3;
  const Image matte = Matte(1, {{360}});
  for (int x = 10; x < 42; ++x) EXPECT_NEAR(*matte.Pixel(x, 9), 1, 1e-5) << x;
  EXPECT_NEAR(*matte.Pixel(45, 9), 3.5 / 6, 1e-3);
}

TEST_F(RenderTest, LifetimeAndOpacityBelongToTheFrame) {
  project_.shapes[0].first_frame = project_.shapes[0].last_frame = 0;
  project_.shapes[0].opacity = {0.4};
  EXPECT_EQ(*Matte(-1, {{360}}).Pixel(32, 9), 0);
  EXPECT_NEAR(*Matte(0, {{360}}).Pixel(32, 9), 0.4, 1e-6);
}

TEST_F(RenderTest, AnamorphicFootageKeepsTheShapeAndHalvesItsFeatherAcross) {
  AddFootage(2);
  project_.shapes[0].feather = {16};
  const Image matte = Matte(0);
  EXPECT_EQ(*matte.Pixel(49, 9), 1);
  EXPECT_NEAR(*matte.Pixel(53, 9), 1 - 3.5 / 8, 1e-3);
  Render("m.png", {.frames = FrameRange{0, 0}});
  EXPECT_EQ(OpenImage(folder_ / "m.png")->info().pixel_aspect, 2);
}

TEST_F(RenderTest, UsesAFreshSolutionAndRefusesAStaleOne) {
  Shape& shape = project_.shapes[0];
  shape.solution = {
      {-1, std::vector<SolvedFrame>(2, {Band(0, 3)}), GapInputs(project_, shape, {-1, 0})}};
  Render("fresh/#.png");
  EXPECT_EQ(*ReadImage(folder_ / "fresh/0.png").Pixel(1, 9), 1);
  shape.keys[0].value = Band(20, 34);
  EXPECT_THAT([&] { Render("stale/#.png"); }, FailsWith("arm", "-1", "0"));
  const FrameRange key = {1, 1};
  EXPECT_THAT([&] { Render("stale/#.png", {.frames = key, .matte = {{180}}}); }, FailsWith("arm"));
  EXPECT_FALSE(fs::exists(folder_ / "stale"));
  EXPECT_NO_THROW(Render("key.png", {.frames = key}));
}

TEST_F(RenderTest, NeverWritesOverTheFootage) {
  AddFootage();
  const std::string before = Contents(folder_ / "plate/p.0000.png");
  for (const char* output : {"plate/p.%04d.png", "plate/../plate/p.#.png"}) {
    EXPECT_THAT([&] { Render(output); }, FailsWith("would change the footage"));
  }
  EXPECT_EQ(Contents(folder_ / "plate/p.0000.png"), before);
  EXPECT_NO_THROW(Render("plate/matte.####.png"));
}

TEST_F(RenderTest, ACancelledRenderLeavesNothingHalfWritten) {
  fs::create_directory(folder_ / "out");
  progress_.Cancel();
  for (const char* output : {"out/#.png", "out/review.mp4"})
    EXPECT_THROW(Render(output), Cancelled);
  EXPECT_TRUE(Names(folder_ / "out").empty());
}

TEST_F(RenderTest, OiiotoolReadsAChannelForEachLayer) {
  if (!IsInstalled("oiiotool")) GTEST_SKIP() << "oiiotool is not installed";
  project_.layers = {{10, "hero"}, {11, "2nd arm.L", 10}, {12, "hero"}, {13, "empty"}};
  project_.shapes = {Keyed(1, "a", {{0, Band(0, 16)}}), Keyed(2, "b", {{0, Band(16, 24)}}),
                     Keyed(3, "c", {{0, Band(32, 64)}})};
  for (int i = 0; i < 3; ++i) project_.shapes[i].layer = 10 + i;
  const auto oiiotool = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "oiiotool");
    return RunProgram(arguments, folder_.path()).out;
  };
  Render("m.exr");
  EXPECT_THAT(oiiotool({"--info", "m.exr"}), HasSubstr("4 channel, half"));
  for (const auto& [channel, mean] : {std::pair{"A", "0.875"},
                                      {"hero.A", "0.375"},
                                      {"layer_2nd_arm_L.A", "0.125"},
                                      {"hero_2.A", "0.500"}}) {
    EXPECT_THAT(oiiotool({"m.exr", "--ch", channel, "--printstats"}),
                HasSubstr(std::string("Avg: ") + mean));
  }
  ASSERT_EQ(Command({"--out", "m.png", "--bits", "16", "--layers", "2nd arm.L"}).status, 0);
  EXPECT_THAT(oiiotool({"--stats", "m.png"}),
              testing::AllOf(HasSubstr("1 channel, uint16"), HasSubstr("Avg: 8191.88")));
}

TEST_F(RenderTest, ReviewsShowTheFootage) {
  AddFootage();
  project_.shapes[0].color = {1, 0, 0};
  Render("outlines/#.png", {.view = RenderView::kOutlines});
  const Image outlines = ReadImage(folder_ / "outlines/0.png");
  EXPECT_FLOAT_EQ(outlines.Pixel(32, 9)[1], 0.8f);
  EXPECT_GT(outlines.Pixel(50, 9)[0] - outlines.Pixel(50, 9)[1], 0.7);

  Render("cutout.mov", {.view = RenderView::kCutout});
  const auto movie = OpenPlate(folder_ / "cutout.mov");
  ASSERT_EQ(movie->info().frames.size(), 4);
  EXPECT_NEAR(*movie->Read(1).Pixel(46, 9), 0.3, 0.01);
  EXPECT_NEAR(*movie->Read(2).Pixel(46, 9), 0.8, 0.01);
}

TEST(Demo, WritesAShotAndReplacesOnlyItsOwnUntouchedWork) {
  const ScratchFolder folder;
  const auto demo = [&](const std::string& length) {
    return RunRotofold({"demo", "--out", "d", "--size", "96x54", "--length", length, "--key-every",
                        "4", "--style", "studio", "--hide", "1-2"},
                       folder.path());
  };
  ASSERT_EQ(demo("9").status, 0);
  ASSERT_EQ(demo("6").status, 0);
  EXPECT_EQ(Names(folder / "d/frames").size(), 6);
  auto [project, shot] = LoadShot(folder / "d/project.json");
  EXPECT_EQ(project.shapes[0].keys.size(), 3);
  EXPECT_EQ(RenderMatte(project, shot, 4),
            RenderMatte(LoadProject(folder / "d/truth.json"), shot, 4));

  project.shapes[0].feather = {3};
  SaveProject(project, folder / "d/project.json");
  EXPECT_THAT(demo("6").err, HasSubstr("project.json: the demo would replace this"));
  fs::remove(folder / "d/project.json");
  fs::remove(folder / "d/truth.json");
  EXPECT_THAT(demo("6").err, HasSubstr("frames: the demo would replace this"));
}

}  // namespace
}  // namespace rotofold
