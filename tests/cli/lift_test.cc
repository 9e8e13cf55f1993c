#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/file.h"
#include "lift/csv.h"
#include "plate/image_file.h"
#include "project/file.h"
#include "scenes/generate.h"
#include "scenes/score.h"
#include "support/files.h"
#include "support/program.h"

namespace rotofold::lift {
namespace {

using testing::HasSubstr;

// Prints where Blender's camera sees each vertex of a glTF file, on one frame, from 0 to 1.
constexpr const char* kBlenderScript = R"(
import sys, bpy, numpy
from bpy_extras.object_utils import world_to_camera_view
numpy.bool = bool  # Blender 3.4's importer predates numpy 1.24.
scene = bpy.context.scene
for thing in list(scene.objects):
    bpy.data.objects.remove(thing)
bpy.ops.import_scene.gltf(filepath=sys.argv[-2])
scene.render.resolution_x, scene.render.resolution_y = 1280, 720
scene.frame_set(int(sys.argv[-1]))
thing = bpy.data.objects["object"].evaluated_get(bpy.context.evaluated_depsgraph_get())
camera = next(each for each in scene.objects if each.type == "CAMERA")
with open("seen.csv", "w") as out:
    print("frame,point,x,y", file=out)
    for i, vertex in enumerate(thing.data.vertices):
        u, v, _ = world_to_camera_view(scene, camera, thing.matrix_world @ vertex.co)
        print(0, i, 1280 * u, 720 * (1 - v), sep=",", file=out)
)";

class LiftCommand : public testing::Test {
 protected:
  void Save(const SceneOptions& options) {
    scene_ = GenerateScene(options);
    WriteFile(folder_ / "tracks.csv", ToCsv(scene_.tracks));
    WriteFile(folder_ / "lens.csv", "fx,fy,cx,cy\n800,800,640,360\n");
  }
  ProgramResult Lift(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"lift", "tracks.csv"});
    return RunRotofold(arguments, folder_.path());
  }
  double ErrorOf(const char* name) const {
    return ShapeError(ReadShapes(folder_ / name), scene_.truth);
  }

  ScratchFolder folder_;
  Scene scene_;
};

TEST_F(LiftCommand, WritesShapesAPlotAndAModelThatFitsAgain) {
  Save({.frames = 40, .points = 16, .missing = 0.1});
  const ProgramResult result = Lift({"--out", "new/shapes.csv", "--plot", "plot.png",
                                     "--save-model", "model.json", "--gltf", "scene.gltf"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(result.err, "");
  EXPECT_THAT(result.out, HasSubstr("16 points on 40 frames"));
  EXPECT_LT(ErrorOf("new/shapes.csv"), 0.05);
  EXPECT_THAT(ReadImage(folder_ / "plot.png").values, testing::Contains(testing::Lt(0.2)));
  EXPECT_THAT(Contents(folder_ / "scene.gltf"), HasSubstr("\"orthographic\""));

  ASSERT_EQ(Lift({"--out", "again.csv", "--model", "model.json"}).status, 0);
  EXPECT_LT(ErrorOf("again.csv"), 0.06);
}

TEST_F(LiftCommand, FitsAModelOfTheFirstRelease) {
  WriteFile(folder_ / "model.json", R"({"format": "rotofold-shape-space", "version": 1, "noise": 0,
      "points": [0, 1, 2, 3, 4], "mean": [[0, 0, 0], [9, 0, 0], [0, 7, 0], [1, 2, 5], [9, 7, 0]],
      "modes": [[[0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 1], [0, 0, 0]]]})");
  WriteFile(folder_ / "tracks.csv", "frame,point,x,y\n1,0,0,0\n1,1,18,0\n1,2,0,14\n1,3,2,4\n");
  ASSERT_EQ(Lift({"--out", "out.csv", "--model", "model.json"}).status, 0);
  const Vec3 unseen = PointOf(ReadShapes(folder_ / "out.csv")[0], 4);
  EXPECT_NEAR(unseen.x, 18, 0.01);
  EXPECT_NEAR(unseen.y, 14, 0.01);
}

TEST_F(LiftCommand, BlenderSeesTheTracksThroughTheGltfCamera) {
  if (!IsInstalled("blender")) GTEST_SKIP() << "needs Blender";
  Save({.frames = 30, .points = 16, .zoom = 0.4, .perspective = true});
  ASSERT_EQ(Lift({"--out", "scene.glb", "--intrinsics", "lens.csv"}).status, 0);
  WriteFile(folder_ / "look.py", kBlenderScript);
  const ProgramResult blender =
      RunProgram({"blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P",
                  folder_ / "look.py", "--", folder_ / "scene.glb", "17"},
                 folder_.path());
  ASSERT_EQ(blender.status, 0) << blender.out << blender.err;
  const Tracks seen = ReadTracks(folder_ / "seen.csv");
  for (int j = 0; j < 16; ++j) EXPECT_LT(Length(seen.At(0, j) - scene_.tracks.At(17, j)), 0.1);
}

TEST_F(LiftCommand, LiftsAShapeOfAProjectWhateverItsPixelAspect) {
  Save({.frames = 30, .points = 12});
  Project project{.size = Size{640, 480}, .pixel_aspect = 2};
  Shape figure{.id = 1, .name = "figure", .topology = {.num_points = 12}};
  for (int t = 0; t < 30; ++t) {
    Outline outline;
    for (int j = 0; j < 12; ++j) {
      outline.controls.insert(outline.controls.end(), 3,
                              {scene_.tracks.At(t, j).x / 2, scene_.tracks.At(t, j).y});
    }
    figure.keys.push_back({t, outline});
  }
  project.shapes = {figure, figure};
  project.shapes[1].id = 2;
  project.shapes[1].name = "other";
  SaveProject(project, folder_ / "shot.json");
  EXPECT_THAT(RunRotofold({"lift", "shot.json", "--out", "out.csv"}, folder_.path()).err,
              HasSubstr("name one with --shape"));
  const ProgramResult result =
      RunRotofold({"lift", "shot.json", "--shape", "figure", "--out", "out.csv", "--save-tracks",
                   "found.csv", "--solve-again", "again.json"},
                  folder_.path());
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_LT(ShapeError(ReadShapes(folder_ / "out.csv"), scene_.truth, true), 0.1);
  EXPECT_EQ(ReadTracks(folder_ / "found.csv").num_points(), 12);
  EXPECT_EQ(LoadProject(folder_ / "again.json").shapes[0].keys,
            LoadProject(folder_ / "shot.json").shapes[0].keys);
}

TEST_F(LiftCommand, SaysWhenDepthIsInDoubt) {
  Save({.frames = 10, .points = 8, .modes = 0, .turn = 0});
  const ProgramResult result = Lift({"--out", "out.csv"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("cannot determine depth"));
}

TEST_F(LiftCommand, RefusesBadUsageAndBadInputAndWritesNothing) {
  Save({.frames = 2, .points = 8});
  const std::string before = Contents(folder_ / "tracks.csv");
  struct Case {
    std::vector<std::string> arguments;
    int status;
    const char* cause;
  };
  for (const Case& each : std::vector<Case>{
           {{"--out", "out.csv"}, 1, "tracks.csv: too few frames"},
           {{"--out", "./tracks.csv"}, 1, "would replace an input"},
           {{"--out", "out.csv", "--save-model", "out.csv"}, 1, "another output"},
           {{"--out", "out.csv", "--model", "lens.csv"}, 1, "lens.csv: this is not a model"},
           {{"--out", "out.csv", "--modes", "3"}, 2, "--modes needs --method"},
           {{"--out", "out.csv", "--method", "ppca", "--modes", "-1"}, 2, "from 0 to"},
           {{"--out", "out.csv", "--method", "reference"}, 2, "--reference"},
       }) {
    const ProgramResult result = Lift(each.arguments);
    EXPECT_EQ(result.status, each.status);
    EXPECT_THAT(result.err, HasSubstr(each.cause));
  }
  EXPECT_FALSE(exists(folder_ / "out.csv"));
  EXPECT_EQ(Contents(folder_ / "tracks.csv"), before);
}

}  // namespace
}  // namespace rotofold::lift
