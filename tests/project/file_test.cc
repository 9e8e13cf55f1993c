#include "project/file.h"

#include <sys/resource.h>
#include <sys/wait.h>

#include <bit>
#include <csignal>
#include <random>
#include <thread>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/file.h"
#include "base/parallel.h"
#include "project/gaps.h"
#include "project/spelling.h"
#include "support/errors.h"
#include "support/files.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;

constexpr const char* kKey = R"({"frame": 0, "points": [[1, 2, 0, 2, 3, 2]]})";

std::string Document(std::string_view fields) {
  return fmt::format(R"({{"format": "rotofold", "version": 1, {}}})", fields);
}

std::string WithKeys(std::string_view keys) {
  return Document(fmt::format(R"("shapes": [{{"keys": [{}]}}])", keys));
}

std::string WithShapeField(std::string_view field) {
  return Document(fmt::format(R"("shapes": [{{{}, "keys": [{}]}}])", field, kKey));
}

Project Parse(const std::string& text) { return ParseProject(text, "/shot/p.json"); }

Project EveryField() {
  Project project = {.color_space = "ACEScg",
                     .size = Size{2048, 858},
                     .frames = FrameRange{1001, 1010},
                     .pixel_aspect = 2,
                     .frame_rate = 23.976};
  project.layers = {{1, "actor", kNoId, {{{2, 0, 10, 0, 2, 20, 0, 0.001, 1}}}, {0.5}, false, true},
                    {2,
                     "head",
                     1,
                     {{}, {{1001, Homography::Translation({5, 6})}}},
                     {1, {{1001, 0.25, Interpolation::kHold}}}}};
  const SolvedFrame solved = {{{{3, 4}, {5, 6}, {7, 8.125}}, {{1, 1}, {2, 2}, {3, 3}}, {1, 2, 3}},
                              {0.5, 0.25, 0}};
  project.shapes.push_back(
      {.id = 3,
       .name = "hair é",
       .layer = 2,
       .topology = {Basis::kBSpline, false, 3, {0.25, 0.75}},
       .keys = {{1001,
                 {{{0, 1}, {2, 3}, {4, 5}}, {{1, 0}, {0, 1}, {-1, 0}}, {1, 0.5, 0}},
                 Interpolation::kSmooth},
                {1003, {{{6, 7}, {8, 9}, {10, 11}}}, Interpolation::kCatmullRom}},
       .transform = {Homography::Translation({1, 2})},
       .blend = BlendMode::kSubtract,
       .invert = true,
       .opacity = {0.4},
       .value = {0.75},
       .feather = {-2.5},
       .falloff = {FalloffProfile::kEaseIn, 2},
       .width = {1.5},
       .motion_blur = false,
       .first_frame = 1001,
       .last_frame = 1009,
       .visible = false,
       .locked = true,
       .color = {0, 0.5, 1},
       .settings = {SolveMethod::kRotoPlusPlus, MotionModel::kAffine, false, {4}},
       .solution = {{1002, std::vector{solved}, 0xfedcba9876543210}},
       .locked_ranges = {{1002, 1002}}});
  const auto add = [&](Id id, BlendMode blend, FalloffProfile profile, MotionModel motion) {
    project.shapes.push_back({.id = id,
                              .topology = {.num_points = 1},
                              .keys = {{1001, {std::vector<Vec2>(3)}}},
                              .blend = blend,
                              .falloff = {profile},
                              .settings = {.motion = motion}});
  };
  add(4, BlendMode::kIntersect, FalloffProfile::kEaseOut, MotionModel::kTranslation);
  add(5, BlendMode::kMax, FalloffProfile::kSmooth, MotionModel::kSimilarity);
  add(6, BlendMode::kDifference, FalloffProfile::kLinear, MotionModel::kPerspective);
  add(7, BlendMode::kAdd, FalloffProfile::kLinear, MotionModel::kAuto);
  project.shapes[1].name = "hand";
  project.shapes[1].keys[0].value.controls = {{1, 2}, {3, 4}, {5, 6}};
  return project;
}

// Never edit the fixture: it stands for the files that users have saved.
TEST(ProjectFile, OpensTheFrozenVersion1File) {
  Project loaded = LoadProject(ROTOFOLD_FIXTURES "/version_1.json");
  EXPECT_TRUE(loaded.plate.string().ends_with("/plates/shot.####.exr"));
  EXPECT_TRUE(loaded.shapes[0].settings.guide.string().ends_with("/guides/#.png"));
  loaded.plate.clear();
  loaded.shapes[0].settings.guide.clear();
  EXPECT_TRUE(loaded == EveryField());
}

// The hash of a gap's inputs is part of the format: with another, every saved solve would be stale.
TEST(ProjectFile, AFrozenSolutionIsStillFresh) {
  const Project project = LoadProject(ROTOFOLD_FIXTURES "/version_1_solved.json");
  for (const Shape& shape : project.shapes) {
    EXPECT_FALSE(shape.solution.empty());
    EXPECT_TRUE(StaleGaps(project, shape, *project.frames).empty()) << shape.name;
  }
  const Shape& arm = project.shapes.at(0);
  EXPECT_EQ(arm.transform.At(2), Homography::Translation({2, 1}));
  EXPECT_EQ((std::array{arm.opacity.At(2), arm.value.At(2), arm.feather.At(2),
                        project.shapes.at(1).width.At(2)}),
            (std::array{0.75, 0.875, 3.0, 3.0}));
}

// A new field needs a new fixture beside the others.
TEST(ProjectFile, EveryFieldAndWordIsInAFrozenFile) {
  std::string frozen;
  for (const auto& file : fs::directory_iterator(ROTOFOLD_FIXTURES)) frozen += Contents(file);
  const auto expect = [&](std::string_view word) {
    EXPECT_NE(frozen.find(fmt::format("\"{}\"", word)), std::string::npos) << word;
  };
  VisitShotFields(expect);
  VisitLayerFields(expect);
  VisitShapeFields(expect);
  const auto expect_words = [&](auto... kinds) {
    (std::ranges::for_each(Spellings(kinds), expect), ...);
  };
  expect_words(Basis{}, Interpolation{}, BlendMode{}, FalloffProfile{}, SolveMethod{},
               MotionModel{});
}

TEST(ProjectFile, EveryFieldSurvivesSaving) {
  const ScratchFolder folder;
  Project project = EveryField();
  project.plate = fs::canonical(folder.path()) / "räder/####.png";
  project.shapes[0].settings.guide = "/elsewhere/guide.mov";
  project.shapes[0].name = "\"quoted\" \\ \n\t\x01 手";
  SaveProject(project, folder / "p.json");
  EXPECT_TRUE(LoadProject(folder / "p.json") == project);
}

RC_GTEST_PROP(ProjectFile, NumbersSurviveToTheBit, (std::uint64_t seed)) {
  std::mt19937_64 random(seed);
  const auto any = [&] {
    for (;;) {
      const auto number = std::bit_cast<double>(random());
      if (std::abs(number) < 1e7) return number;
    }
  };
  std::uniform_real_distribution<double> pixel(-5000, 5000);
  Project project = EveryField();
  Shape& shape = project.shapes[0];
  shape.solution[0].inputs = random();
  shape.keys[0].value.controls = {{any(), any()}, {pixel(random), pixel(random)}, {-0.0, 5e-324}};
  shape.feather.keys = {{-7, pixel(random), static_cast<Interpolation>(random() % 4)}};
  const Project loaded = Parse(FormatProject(project, "/shot/p.json"));
  RC_ASSERT(loaded == project);
  RC_ASSERT(std::signbit(loaded.shapes[0].keys[0].value.controls[2].x));
}

TEST(ProjectFile, TheSmallestProjectLoadsAndSavesWithoutDefaults) {
  const Project project = Parse(Document(fmt::format(
      R"("plate": "frames/#####.jpg", "shapes": [{{"name": "arm", "closed": true, "keys": [{}]}}])",
      kKey)));
  EXPECT_EQ(project.plate, "/shot/frames/#####.jpg");
  EXPECT_EQ(FormatProject(project, "/shot/p.json"), R"({
  "format": "rotofold",
  "version": 1,
  "plate": "frames/#####.jpg",
  "shapes": [
    {
      "name": "arm",
      "closed": true,
      "id": 1,
      "keys": [
        {"frame": 0, "points": [
          [1, 2, 0, 2, 3, 2]
        ]}
      ]
    }
  ]
}
)");
}

TEST(ProjectFile, ReadsFilesAsPeopleTypeThem) {
  const Project typed = Parse("\xEF\xBB\xBF\r\n" + Document(R"("size": null, "shapes": [{"keys": [
      {"points": [[5, 5]], "frame": 9.0}, {"frame": -1, "points": [[1e1, 2]]}],
      "basis": "BSpline"}])") +
                              "\r\n");
  const Project clean = Parse(Document(R"("shapes": [{"basis": "bspline", "keys": [
      {"frame": -1, "points": [[10, 2]]}, {"frame": 9, "points": [[5, 5]]}]}])"));
  EXPECT_TRUE(typed == clean);
  EXPECT_TRUE(Parse(R"({"format": "Rotofold", "version": 1})") == Project());
}

TEST(ProjectFile, NamesThePlaceAndCauseOfEachFault) {
  const std::string key = kKey;
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"", "line 1, column 1"},
      {"{\n  \"format\": \"rotofold\",\n  }", "malformed JSON: line 3, column 3"},
      {"{\"size\"\n: [\n1, NaN]}", "line 3, column 4: invalid literal"},
      {"\xFF\xFE{", "UTF-16 text is damaged at byte 2"},
      {std::string(100'000, '[') + std::string(100'000, ']'), "nest over"},
      {"[1]", "not a Rotofold project"},
      {R"({"format": "rotofold", "version": 2, "new": 1})", "version: 2 is newer"},
      {Document(R"("size": [100000, 5])"), "size: 100000 is outside"},
      {Document(R"("frames": [0, 5000000])"), "frames: 5000001 frames is over the limit"},
      {Document(R"("size": [1, 1], "size": [2, 2])"), "size: is given twice"},
      {Document(R"("layers": [{"id": 1, "parent": 2}, {"id": 2, "parent": 1}])"),
       "layers[0].parent: the layer is inside itself"},
      {Document(R"("layers": [{"id": 1}, {"id": 1}])"), "layers[1].id: 1 is used twice"},
      {WithShapeField(R"("clossed": false)"), "shapes[0]: unknown field \"clossed\""},
      {WithShapeField(R"("closed": "yes")"), "shapes[0].closed: expected true or false"},
      {WithShapeField(R"("blend": "over")"), "\"over\" is not one of add, subtract"},
      {WithShapeField(R"("layer": 9)"), "shapes[0].layer: no layer has the id 9"},
      {WithShapeField(R"("opacity": 100)"), "shapes[0].opacity: 100 is outside"},
      {WithShapeField(R"("transform": [1, 2, 0, 2, 4, 0, 0, 0, 1])"), "transform: the matrix is s"},
      {WithShapeField(R"("solution": [{"first": 1, "inputs": "z", "frames": []}])"), "hexadecimal"},
      {WithShapeField(R"("id": 9007199254740992)"), "ids leave no room"},
      {WithKeys(R"({"frame": 0, "points": [[0,0,0,0,0,0]], "widths": [1e308]})"),
       "widths[0]: 1e+308 is outside"},
      {WithKeys(""), "shapes[0]: has no keys"},
      {WithKeys(key + "," + key), "shapes[0].keys[1]: a second key on frame 0"},
      {WithKeys(key + R"(, {"frame": 1, "points": [[0,0,0,0,0,0], [0,0,0,0,0,0]]})"),
       "shapes[0].keys[1].points: has 2 points, but keys[0] has 1"},
      {WithKeys(R"({"frame": 0.5})"), "keys[0].frame: 0.5 is not a whole number"},
      {WithKeys(R"({"frame": 0, "points": [[1, 2]]})"), "points[0]: has 2 numbers, not 6"},
      {WithKeys(R"({"frame": 0, "points": [[1e30,0,0,0,0,0]]})"), "points[0]: (1e+30, 0) is not"},
      {WithKeys(R"({"frame": 0, "points": [[1e999,0,0,0,0,0]]})"), "number overflow"},
  };
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { Parse(fault.first); }, FailsWith("/shot/p.json: ", fault.second));
  }
}

TEST(ProjectFile, RefusesToSaveWhatWouldNotLoad) {
  const ScratchFolder folder;
  Project project = EveryField();
  SaveProject(project, folder / "p.json");
  project.shapes[1].keys[0].value.controls[1].y = std::nan("");
  EXPECT_THAT([&] { SaveProject(project, folder / "p.json"); },
              FailsWith("cannot save: shapes[1].keys[0].points[0]"));
  EXPECT_TRUE(LoadProject(folder / "p.json") == EveryField());
}

TEST(ProjectFile, FindsTheFootageAfterAMove) {
  const ScratchFolder scratch;
  const fs::path root = fs::canonical(scratch.path());
  WriteFile(root / "a/frames/1.png", "");
  const Project project = {.plate = root / "a/frames/#.png"};
  SaveProject(project, root / "a/p.json");
  SaveProject(project, root / "out/p.json");
  EXPECT_EQ(LoadProject(root / "out/p.json").plate, project.plate);

  fs::create_directory(root / "deep");
  fs::rename(root / "out", root / "deep/out");
  EXPECT_EQ(LoadProject(root / "deep/out/p.json").plate, project.plate);

  fs::rename(root / "a", root / "deep/a");
  EXPECT_EQ(LoadProject(root / "deep/a/p.json").plate, root / "deep/a/frames/#.png");
  EXPECT_EQ(LoadProject(root / "deep/out/p.json").plate, root / "deep/a/frames/#.png");
}

TEST(ProjectFile, IsNotMisledByAnotherShotsFolderOfTheSameName) {
  const ScratchFolder scratch;
  const fs::path root = fs::canonical(scratch.path());
  WriteFile(root / "a/plates/a.1001.exr", "");
  WriteFile(root / "b/plates/b.1001.exr", "");
  const Project project = {.plate = root / "a/plates/a.####.exr"};
  SaveProject(project, root / "a/roto/p.json");
  fs::rename(root / "a/roto", root / "b/roto");
  EXPECT_EQ(LoadProject(root / "b/roto/p.json").plate, project.plate);
  WriteFile(root / "b/plates/a.1001.exr", "");
  EXPECT_EQ(LoadProject(root / "b/roto/p.json").plate, root / "b/plates/a.####.exr");
}

TEST(ProjectFileDeathTest, AFullDiskKeepsTheEarlierFile) {
  GTEST_FLAG_SET(death_test_style, "fast");
  SetThreadCount(1);
  const ScratchFolder folder;
  SaveProject({}, folder / "p.json");
  const auto save_over_quota = [&] {
    const rlimit quota = {500, 500};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &quota);
    try {
      SaveProject(EveryField(), folder / "p.json");
    } catch (const Error&) {
      _exit(1);
    }
  };
  EXPECT_EXIT(save_over_quota(), testing::ExitedWithCode(1), "");
  EXPECT_TRUE(LoadProject(folder / "p.json") == Project());
}

TEST(ProjectFileDeathTest, AKillDuringASaveLeavesAWholeFile) {
  SetThreadCount(1);
  const ScratchFolder folder;
  const std::array<Project, 2> versions = {Project(), EveryField()};
  SaveProject(versions[0], folder / "p.json");
  const auto save_for_ever = [&] {
    for (size_t i = 1;; ++i) SaveProject(versions[i % 2], folder / "p.json");
  };
  for (int attempt = 0; attempt < 200; ++attempt) {
    const pid_t child = fork();
    ASSERT_GE(child, 0);
    if (child == 0) save_for_ever();
    std::this_thread::sleep_for(std::chrono::microseconds(17 * attempt));
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    const Project loaded = LoadProject(folder / "p.json");
    ASSERT_TRUE(loaded == versions[0] || loaded == versions[1]);
  }
}

}  // namespace
}  // namespace rotofold
