// The import, export and merge commands, and their output in other programs.

#include <map>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/file.h"
#include "base/module.h"
#include "engine/render.h"
#include "plate/image_file.h"
#include "project/evaluate.h"
#include "project/file.h"
#include "support/files.h"
#include "support/program.h"
#include "support/scenes.h"

namespace rotofold {
namespace {

using testing::HasSubstr;

constexpr int kCheckedFrame = 1008;

// Solved shapes of both bases under a moving layer, with each blend mode and a lifetime.
Project Scene() {
  Project project = {.size = Size{640, 360}, .frames = FrameRange{1001, 1012}};
  project.layers = {
      {9, "rig", kNoId, {{}, {{1001, {}}, {1012, {{1, 0.1, 20, 0, 1, -15, 1e-4, 0, 1}}}}}}};
  const auto add = [&](Shape shape, Vec2 center, double radius) {
    shape.id = std::ssize(project.shapes) + 1;
    shape.name = fmt::format("\"{}''' \\ é😀</", shape.id);
    shape.topology.num_points = 7;
    SolveByFormula(project, shape, {1001, 1012}, [&](int frame) {
      const double wave = std::sin(frame / 3.0);
      return Blob(shape.topology, center + Vec2{20 * wave, 0}, radius, 0.1 * radius * wave);
    });
    project.shapes.push_back(shape);
  };
  add({.layer = 9}, {230, 190}, 120);
  add({.topology = {Basis::kBSpline}, .blend = BlendMode::kSubtract}, {220, 170}, 50);
  add({.blend = BlendMode::kDifference, .first_frame = kCheckedFrame}, {420, 150}, 90);
  add({.blend = BlendMode::kIntersect}, {330, 150}, 170);
  add({.last_frame = kCheckedFrame - 1}, {560, 300}, 50);
  add({.visible = false}, {60, 300}, 50);
  return project;
}

double Overlap(const Project& project, const std::filesystem::path& picture) {
  const Image ours = RenderMatte(project, OpenShot(project), kCheckedFrame);
  const Image theirs = ReadImage(picture);
  EXPECT_EQ(theirs.size(), ours.size());
  double both = 0;
  double either = 0;
  for (size_t i = 0; i < ours.values.size(); ++i) {
    both += std::min(ours.values[i], theirs.values.at(3 * i));
    either += std::max(ours.values[i], theirs.values.at(3 * i));
  }
  return both / either;
}

class ExchangeCommands : public testing::Test {
 protected:
  ProgramResult Succeed(const std::vector<std::string>& command) {
    ProgramResult result = command[0] == "rotofold"
                               ? RunRotofold({command.begin() + 1, command.end()}, folder.path())
                               : RunProgram(command, folder.path());
    EXPECT_EQ(result.status, 0) << result.out << result.err;
    return result;
  }

  void Export(const Project& project, const std::string& name) {
    SaveProject(project, folder / "p.json");
    Succeed({"rotofold", "export", "p.json", "--out", name});
  }

  void ExpectFailure(const std::vector<std::string>& arguments, int status, const char* message) {
    const ProgramResult result = RunRotofold(arguments, folder.path());
    EXPECT_EQ(result.status, status);
    EXPECT_THAT(result.err, HasSubstr(message));
  }

  ScratchFolder folder;
};

TEST_F(ExchangeCommands, NukeAndSilhouetteFilesComeBackAsTheSameMatte) {
  for (const char* name : {"out/a.nk", "out/a.FXS"}) {
    Export(Scene(), name);
    Succeed({"rotofold", "import", name, "--out", "back.json"});
    Succeed({"rotofold", "render", "back.json", "--frames", "1008", "--out", "#.png"});
    const double overlap = Overlap(Scene(), folder / "1008.png");
    EXPECT_GT(overlap, 0.995) << name;
    RecordProperty(name, fmt::to_string(overlap));
  }
}

TEST_F(ExchangeCommands, ImportAttachesAPlate) {
  Export(Scene(), "a.nk");
  for (const char* name : {"f/0.png", "f/1.png"}) WriteImage(folder / name, Image({640, 360}, 1));
  const ProgramResult result = Succeed(
      {"rotofold", "import", "a.nk", "--plate", "f/#.png", "--offset=-1001", "--out", "b.json"});
  EXPECT_THAT(result.err, HasSubstr("note: keys outside the footage"));
  EXPECT_EQ(KeySpan(LoadShot(folder / "b.json").project), (FrameRange{0, 1}));
  ExpectFailure({"import", "a.nk", "--plate", "f/#.png", "--out", "f/1.png"}, 1, "the footage");
}

TEST_F(ExchangeCommands, BadInputLeavesNoOutput) {
  Export(Scene(), "a.nk");
  WriteFile(folder / "cut.nk", Contents(folder / "a.nk").substr(0, 900));
  ExpectFailure({"import", "cut.nk", "--out", "x.json"}, 1, "cut.nk: line ");
  ExpectFailure({"import", "p.json", "--out", "x.json"}, 1, "must end in .nk");
  ExpectFailure({"import", "a.nk", "--out", "a.nk"}, 1, "would replace");
  ExpectFailure({"import", "a.nk", "--size", "1920", "--out", "x.json"}, 2, "--size");
  ExpectFailure({"export", "p.json", "--out", "x.json"}, 1, "must end in .nk");
  ExpectFailure({"export", "p.json", "--tolerance", "0", "--out", "x.nk"}, 2, "--tolerance");
  ExpectFailure({"export", "p.json", "--frames", "1-5", "--out", "x.nk"}, 1, "not within");
  EXPECT_FALSE(exists(folder / "x.json") || exists(folder / "x.nk"));
}

TEST_F(ExchangeCommands, MergeJoinsPartsAndRefusesStrangers) {
  Project whole = Scene();
  whole.shapes[0].settings.method = SolveMethod::kRotoPlusPlus;
  whole.shapes[0].solution[0].inputs = GapInputs(whole, whole.shapes[0], {1002, 1011});
  SaveProject(whole, folder / "whole.json");
  for (size_t number : {0, 1}) {
    Project part = whole;
    for (size_t i = number; i < part.shapes.size(); i += 2) {
      part.shapes[i].solution.clear();
      part.shapes[i].settings = {};
    }
    SaveProject(part, folder / fmt::format("parts/{}.json", number));
  }
  Succeed({"rotofold", "merge", "parts/1.json", "parts/0.json", "--out", "m.json"});
  EXPECT_EQ(Contents(folder / "m.json"), Contents(folder / "whole.json"));

  Project other = whole;
  std::vector<SolvedFrame> frames = *other.shapes[0].solution[0].frames;
  frames[0].outline.controls[0].x += 1;
  other.shapes[0].solution[0].frames = frames;
  SaveProject(other, folder / "other.json");
  ExpectFailure({"merge", "m.json", "other.json", "--out", "x.json"}, 1, "--base");
  Succeed({"rotofold", "merge", "m.json", "other.json", "--base", "whole.json", "--out", "x.json"});
  EXPECT_EQ(Contents(folder / "x.json"), Contents(folder / "other.json"));

  other.shapes[0].invert = true;
  SaveProject(other, folder / "other.json");
  ExpectFailure({"merge", "m.json", "other.json", "--out", "x.json"}, 1, "more than its solutions");
}

// Several shapes on generated footage, solved and rendered in one run.
class SplitJob : public ExchangeCommands {
 protected:
  void SetUp() override {
    Succeed({"rotofold", "demo", "--out", "it's a shot", "--style", "studio", "--size", "192x108",
             "--length", "5", "--key-every", "4"});
    Succeed({"rotofold", "solve", project, "--out", "one/solved.json"});
    Succeed({"rotofold", "render", "one/solved.json", "--out", "one/#.png"});
  }

  const std::string project = folder / "it's a shot/project.json";
};

TEST_F(SplitJob, MergedPartsAreTheBytesOfOneRun) {
  std::array<std::string, 2> halves;
  for (const Shape& shape : LoadProject(project).shapes) {
    std::string& half = halves[shape.id % 2];
    half += fmt::format("{}#{}", half.empty() ? "" : ",", shape.id);
  }
  Succeed({"rotofold", "solve", project, "--shapes", halves[0], "--out", "a.json"});
  Succeed({"rotofold", "solve", project, "--shapes", halves[1], "--out", "far/away/b.json"});
  Succeed({"rotofold", "merge", "a.json", "far/away/b.json", "--out", "two/solved.json"});
  EXPECT_TRUE(Contents(folder / "two/solved.json") == Contents(folder / "one/solved.json"));
}

TEST_F(SplitJob, TheFarmTemplateGivesTheBytesOfOneRun) {
  if (!IsInstalled("openjd")) GTEST_SKIP() << "no openjd";
  const FrameRange frames = LoadShot(project).shot.frames;
  std::vector<std::string> command = {"openjd", "run", ROTOFOLD_FARM "/solve_and_render.yaml"};
  for (const std::string& parameter : std::vector<std::string>{
           "Project=" + project, "Output=" + (folder / "two").string(), "Mattes=#.png",
           "Rotofold=" + (InstallPrefix() / "bin/rotofold").string(), "Parts=3", "Chunk=2",
           fmt::format("First={}", frames.first), fmt::format("Last={}", frames.last)}) {
    command.insert(command.end(), {"-p", parameter});
  }
  Succeed(command);
  for (const auto& file : std::filesystem::directory_iterator(folder / "one")) {
    EXPECT_TRUE(Contents(folder / "two" / file.path().filename()) == Contents(file)) << file.path();
  }
}

TEST_F(ExchangeCommands, RsvgDrawsTheMatte) {
  if (!IsInstalled("rsvg-convert")) GTEST_SKIP() << "no rsvg-convert";
  Project project = Scene();
  project.shapes[0].topology.closed = false;
  project.shapes[0].solution.clear();
  project.shapes[0].width = {30};
  project.shapes[2].opacity = {0.5};
  for (const Project& scene : {Scene(), project}) {
    Export(scene, "#.svg");
    Succeed({"rsvg-convert", "--background-color=black", "1008.svg", "--output=svg.png"});
    const double overlap = Overlap(scene, folder / "svg.png");
    EXPECT_GT(overlap, 0.99);
    RecordProperty(scene == project ? "stroke" : "fills", fmt::to_string(overlap));
  }
}

constexpr const char* kRenderMask = R"(
import bpy
scene = bpy.context.scene
scene.use_nodes = True
scene.node_tree.nodes.remove(scene.node_tree.nodes["Render Layers"])
node = scene.node_tree.nodes.new("CompositorNodeMask")
node.mask = bpy.data.masks["Rotofold"]
assert node.mask.layers[0].name == "\"1''' \\ é😀</"
scene.node_tree.links.new(node.outputs[0], scene.node_tree.nodes["Composite"].inputs[0])
scene.render.resolution_x, scene.render.resolution_y = 640, 360
scene.render.dither_intensity = 0
scene.view_settings.view_transform = "Raw"
scene.frame_set(1008)
scene.render.filepath = __file__.replace("render.py", "blender.png")
bpy.ops.render.render(write_still=True)
)";

TEST_F(ExchangeCommands, BlenderRendersTheMatte) {
  if (!IsInstalled("blender")) GTEST_SKIP() << "no blender";
  WriteFile(folder / "render.py", kRenderMask);
  // Feather must fall outside whichever way a shape runs.
  Project soft = Scene();
  soft.shapes = {soft.shapes[0], soft.shapes[2]};
  soft.shapes[1].transform = {{{-1, 0, 900, 0, 1, 0, 0, 0, 1}}};
  for (Shape& shape : soft.shapes) {
    shape.solution.clear();
    shape.feather = {12};
  }
  // The leftmost part is a sliver whose two sides have crossed.
  Project crossed = {.size = soft.size, .frames = soft.frames};
  Outline polygon;
  for (const Vec2 corner : std::vector<Vec2>{{200, 40},
                                             {600, 40},
                                             {600, 320},
                                             {200, 320},
                                             {200, 181},
                                             {150, 179.8},
                                             {150, 180.2},
                                             {200, 179}}) {
    polygon.controls.insert(polygon.controls.end(), 3, corner);
  }
  crossed.shapes = {
      {.name = soft.shapes[0].name, .topology = {.num_points = 8}, .keys = {{1001, polygon}}}};
  for (const auto& [name, scene] : std::map<std::string, Project>{
           {"hard", Scene()}, {"feathered", soft}, {"crossed", crossed}}) {
    Export(scene, "mask.py");
    Succeed({"blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python",
             folder / "mask.py", "--python", folder / "render.py"});
    const double overlap = Overlap(scene, folder / "blender.png");
    EXPECT_GT(overlap, 0.99);
    RecordProperty(name, fmt::to_string(overlap));
  }
}

}  // namespace
}  // namespace rotofold
