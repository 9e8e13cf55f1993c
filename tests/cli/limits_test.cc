// Input past the limits of docs/limits.md is refused, and input of a studio's size is served, both
// under a cap on memory and CPU time.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/file.h"
#include "base/module.h"
#include "plate/image_file.h"
#include "project/file.h"
#include "support/files.h"
#include "support/program.h"
#include "support/sample_project.h"

namespace rotofold {
namespace {

using Words = std::vector<std::string>;

// A sanitizer reserves terabytes of addresses, and is many times slower.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr const char* kUnderCaps = R"(exec "$@")";
#else
constexpr const char* kUnderCaps = R"(ulimit -v 1000000 && ulimit -t 20 && exec "$@")";
#endif

std::string Repeated(std::string_view text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

std::string Json(std::string_view fields) {
  return fmt::format(R"({{"format": "rotofold", "version": 1, {}}})", fields);
}

std::string JsonShape(std::string_view points, int frame = 0) {
  return fmt::format(R"({{"basis": "bspline", "keys": [{{"frame": {}, "points": [{}]}}]}})", frame,
                     points);
}

std::string JsonShapes(const std::string& shapes) {
  return Json(R"("size": [9, 9], "shapes": [)" + shapes + "]");
}

std::string Nuke(std::string_view children) {
  return fmt::format("Roto {{curves {{{{{{n {{layer Root {}}}}}}}}}}}", children);
}

std::string NukeShape(std::string_view points) {
  return fmt::format("{{curvegroup A 512 bspline {{{{cc {{px {}}}}}}}}}", points);
}

std::string Fxs(std::string_view objects, int width = 9) {
  return fmt::format(R"(<Silhouette width="{}" height="9">{}</Silhouette>)", width, objects);
}

std::string FxsShape(std::string_view points, int frame = 0) {
  return fmt::format(R"(<Shape><Properties><Property id="path"><Key frame="{}"><Path>{})"
                     "</Path></Key></Property></Properties></Shape>",
                     frame, points);
}

std::string Ssf(std::string_view number, int points = 1, int frame = 0) {
  return fmt::format(
      "shake_shape_data\nnum_shapes 1\nshape_name a\nnum_vertices {}\nnum_key_times 1\n"
      "key_time {}\nvertex_data{}\n",
      points, frame, Repeated(fmt::format(" {}", number), 12));
}

class Limits : public testing::Test {
 protected:
  ProgramResult Run(const Words& arguments) const {
    Words command = {"sh", "-c", kUnderCaps, "sh", InstallPrefix() / "bin/rotofold"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    command.insert(command.end(), {"--threads", "1", "--device", "cpu"});
    return RunProgram(command, folder_.path());
  }

  void ExpectRefusal(const Words& arguments, std::string_view cause) const {
    const ProgramResult result = Run(arguments);
    EXPECT_EQ(result.status, 1) << cause;
    EXPECT_THAT(result.err, testing::HasSubstr(cause));
    EXPECT_LT(result.err.size(), 300);
  }

  // Each text in turn is the file `name`, which is the command's last argument.
  void ExpectRefusals(Words command, const std::string& name,
                      const std::vector<std::pair<std::string, std::string>>& cases) const {
    command.push_back(name);
    for (const auto& [text, cause] : cases) {
      WriteFile(folder_ / name, text, Durability::kSurvivesKill);
      ExpectRefusal(command, cause);
    }
    // Sparse, so it takes no room.
    std::filesystem::resize_file(folder_ / name, 5'000'000'000);
    ExpectRefusal(command, "5000000000 bytes is over the limit");
  }

  void ExpectSuccess(const Words& arguments) const {
    const ProgramResult result = Run(arguments);
    EXPECT_EQ(result.status, 0) << arguments[0] << ": " << result.err;
  }

  ScratchFolder folder_;
  const Words import_ = {"import", "--out", "out.json"};
};

TEST_F(Limits, OfAProject) {
  const std::string dot = JsonShape("[1, 2]");
  ExpectRefusals(
      {"render", "--out", "#.png"}, "in.json",
      {{Repeated("[", 100'000) + Repeated("]", 100'000), "nest over 32"},
       {Json(R"("size": [32769, 9])"), "32769 is outside"},
       {Json(R"("size": [32768, 32768])"), "268435456 in all"},
       {Json(R"("frames": [0, 1000000])"), "over the limit of 1000000"},
       {JsonShapes(JsonShape("[1, 2]", 2'000'000'000)), "2000000000 is outside"},
       {JsonShapes(dot + "," + JsonShape("[1, 2]", 1'000'000)), "over the limit of 1000000"},
       {JsonShapes(Repeated(dot + ",", 100'000) + dot), "over the limit of 100000"},
       {JsonShapes(JsonShape(Repeated("[1, 2],", 100'000) + "[1, 2]")), "has 100001 points"},
       {JsonShapes(JsonShape("[NaN, 2]")), "malformed JSON: line 1"},
       {JsonShapes(JsonShape("[1e300, 2]")), "not within 10000000 pixels"}});
}

TEST_F(Limits, OfASolution) {
  ExpectRefusals({"solve", "--out", "out.json"}, "in.json",
                 {{FormatProject(SampleProject(100, 30, 2, {1, 100'000}), folder_ / "in.json"),
                   "over the limit of 420000000"}});
}

TEST_F(Limits, OfANukeScript) {
  ExpectRefusals(import_, "in.nk",
                 {{Repeated("{", 1'000'000), "ends before the brace"},
                  {Nuke(Repeated("{layer a ", 100'000) + Repeated("}", 100'000)), "nest over 100"},
                  {Nuke(NukeShape("{1 2000000} {{1 2}}")), "over 1000000 frames apart"},
                  {Nuke(NukeShape("1e9 {1 2}")), "frame 1000000000 is out of range"},
                  {Nuke(Repeated(NukeShape("1 {}"), 100'001)), "over the limit of 100000"},
                  {Nuke(NukeShape("1" + Repeated("{}", 300'001))), "over 100000 points"},
                  {Nuke(NukeShape("1 {nan 2}")), "expected a number"},
                  {Nuke(NukeShape("1 {1e300 2}")), "not within 10000000 pixels"}});
}

TEST_F(Limits, OfASilhouetteFile) {
  const std::string dot = "<Point>0,0</Point>";
  ExpectRefusals(import_, "in.fxs",
                 {{Fxs(Repeated(R"(<Layer><Properties><Property id="objects">)", 10'000) +
                       Repeated("</Property></Properties></Layer>", 10'000)),
                   "nest over 100"},
                  {Fxs(FxsShape(dot), 32'769), "32769 is outside"},
                  {Fxs(FxsShape(dot, 2'000'000'000)), "out of range"},
                  {Fxs(FxsShape(Repeated(dot, 100'001))), "has 100001 points"},
                  {Fxs(FxsShape("<Point>nan,0</Point>")), "expected a number"},
                  {Fxs(FxsShape("<Point>1e300,0</Point>")), "not within 10000000 pixels"}});
}

TEST_F(Limits, OfAShakeFile) {
  ExpectRefusals(import_, "in.ssf",
                 {{Ssf("1", 2'000'000'000), "ends too early"},
                  {Ssf("1", 1, 2'000'000'000), "out of range"},
                  {Ssf("nan"), "expected a number"},
                  {Ssf("1e300"), "not within 10000000 pixels"}});
}

TEST_F(Limits, OfLiftsFiles) {
  const std::string header = "frame,point,x,y\n";
  std::string long_shot = header;
  for (int frame = 0; frame <= 200'000; ++frame) long_shot += fmt::format("{},0,1,2\n", frame);
  ExpectRefusals({"lift", "--out", "out.csv"}, "in.csv",
                 {{long_shot, "limit of 200000"},
                  {header + Repeated(",", 1'000'001), "row is over the limit"},
                  {header + "0,0,1e300,2\n", "too large"},
                  {header + "0,0,nan,2\n", "only one of x and y"}});
  const auto model = [](std::string_view points, std::string_view point) {
    return fmt::format(R"({{"format": "rotofold-shape-space", "version": 1, "noise": 0,)"
                       R"("points": [{0}], "modes": [], "mean": [{1}, {1}, {1}]}})",
                       points, point);
  };
  ExpectRefusals({"lift", "in.csv", "--out", "out.csv", "--model"}, "model.json",
                 {{Repeated("[", 100'000), "nest over 8"},
                  {model("1, 2, 1e10", "[0, 0, 0]"), "whole number below"},
                  {model("1, 2, 3", "[1e300, 0, 0]"), "too large"}});
}

TEST_F(Limits, OfFootage) {
  const auto expect_refusal = [&](const char* plate, const char* cause) {
    SaveProject({.plate = folder_ / plate}, folder_ / "p.json");
    ExpectRefusal({"render", "p.json", "--out", "out/#.png"}, cause);
  };
  WriteImage(folder_ / "wide.png", Image({32'769, 1}, 1));
  expect_refusal("wide.png", "32769x1 is outside the limits");
  for (const char* name : {"long/0.png", "long/1000000.png", "late/2147483647.png"}) {
    WriteImage(folder_ / name, Image({1, 1}, 1));
  }
  expect_refusal("long", "over the limit of 1000000 frames");
  expect_refusal("late", "numbered up to 100000000");
}

TEST_F(Limits, AKeyFarOutsideTheFramesCostsNothing) {
  Project project = SampleProject(1, 20, 2, {-99'000'000, -98'900'000});
  project.frames = {0, 3};
  SaveProject(project, folder_ / "p.json");
  ExpectSuccess({"solve", "p.json", "--out", "p.json"});
  ExpectSuccess({"export", "p.json", "--out", "p.nk"});
}

TEST_F(Limits, TenThousandShapesOverAHundredThousandFramesGoOutAndComeBack) {
  Project project = SampleProject(10'000, 3, 2, {1, 100'000});
  for (Shape& shape : project.shapes) shape.feather.keys = {{1, 0}, {100'000, 5}};
  SaveProject(project, folder_ / "p.json");
  ExpectSuccess({"export", "p.json", "--out", "p.jsx"});
  ExpectSuccess({"export", "p.json", "--out", "p.nk"});
  ExpectSuccess({"import", "p.nk", "--out", "p.json"});
  EXPECT_EQ(LoadProject(folder_ / "p.json").shapes.size(), 10'000);
}

}  // namespace
}  // namespace rotofold
