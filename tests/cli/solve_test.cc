// The solve and suggest commands, as a user runs them.

#include <gmock/gmock.h>

#include "base/file.h"
#include "base/module.h"
#include "plate/image_file.h"
#include "project/evaluate.h"
#include "project/file.h"
#include "support/files.h"
#include "support/program.h"

namespace rotofold {
namespace {

using testing::HasSubstr;

class SolveCommand : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(Run({"demo", "--out", ".", "--size", "256x144", "--length", "9", "--key-every", "4"})
                  .status,
              0);
  }
  ProgramResult Run(const std::vector<std::string>& arguments) const {
    return RunRotofold(arguments, folder.path());
  }

  ScratchFolder folder;
};

TEST_F(SolveCommand, WritesTheSameFileOnAnyNumberOfThreadsAndThenSuggests) {
  ASSERT_EQ(Run({"solve", "project.json", "--out", "one.json", "--threads", "1"}).status, 0);
  ASSERT_EQ(Run({"solve", "one.json", "--out", "four.json", "--threads", "4"}).status, 0);
  EXPECT_EQ(Contents(folder / "one.json"), Contents(folder / "four.json"));
  EXPECT_EQ(LoadProject(folder / "one.json").shapes[0].solution.size(), 2U);
  const ProgramResult advice = Run({"suggest", "project.json", "--json"});
  EXPECT_THAT(advice.out, HasSubstr("\"frame\""));
  EXPECT_EQ(advice.out, Run({"suggest", "one.json", "--json"}).out);
}

TEST_F(SolveCommand, BadInputGivesOneLineAndLeavesTheOutputAlone) {
  const auto project = [](const std::string& version, const std::string& plate,
                          const std::string& key) {
    return R"({"format": "rotofold", "version": )" + version + R"(, "plate": ")" + plate +
           R"(", "shapes": [{"name": "arm", "closed": true, "keys": [{"frame": 0, "points": [[1,1,1,1,1,1], [9,1,9,1,9,1]]})" +
           key + "]}]}";
  };
  const std::string frames = "frames/####.jpg";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {project("1", "gone/####.jpg", ""), "gone"},
      {project("1", frames, ",,"), "line 1"},
      {project("1", frames, R"(, {"frame": 4, "points": [[1,1,1,1,1,1]]})"), "keys[1]"},
      {project("1", frames, R"(, {"frame": 99, "points": [[1,1,1,1,1,1], [9,1,9,1,9,1]]})"), "99"},
      {project("2", frames, ""), "newer"}};
  WriteFile(folder / "out.json", "earlier");
  for (const auto& [text, cause] : cases) {
    WriteFile(folder / "bad.json", text);
    const ProgramResult result = Run({"solve", "bad.json", "--out", "out.json"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, testing::AllOf(HasSubstr("bad.json"), HasSubstr(cause)));
    EXPECT_EQ(std::ranges::count(result.err, '\n'), 1);
  }
  EXPECT_EQ(Run({"solve", "project.json", "--out", "out.json", "--shapes", "nobody"}).status, 1);
  EXPECT_EQ(Run({"solve", "project.json", "--out", "frames/0003.jpg"}).status, 1);
  EXPECT_EQ(Run({"solve", "project.json"}).status, 2);
  EXPECT_EQ(Contents(folder / "out.json"), "earlier");
}

TEST_F(SolveCommand, AGuideAloneMakesTheShapeAndStaysWithTheProject) {
  ASSERT_EQ(Run({"render", "truth.json", "--out", "guide/####.png"}).status, 0);
  WriteFile(folder / "empty.json",
            R"({"format": "rotofold", "version": 1, "plate": "frames/####.jpg", "shapes": []})");
  ASSERT_EQ(Run({"solve", "empty.json", "--guide", "guide", "--out", "elsewhere/out.json"}).err,
            "");
  EXPECT_TRUE(std::filesystem::equivalent(
      LoadProject(folder / "elsewhere/out.json").shapes.at(0).settings.guide, folder / "guide"));
  EXPECT_EQ(Run({"render", "elsewhere/out.json", "--out", "mattes/####.png"}).err, "");
}

TEST_F(SolveCommand, CtrlCStopsCleanlyAndWritesNothing) {
  // Seconds of work, interrupted once the program has loaded its kernels.

  Project heavy = LoadProject(folder / "project.json");
  heavy.shapes[0].id = kNoId;
  heavy.shapes.resize(200, heavy.shapes[0]);
  AssignIds(heavy);
  SaveProject(heavy, folder / "heavy.json");
  const ProgramResult result = RunProgram(
      {"bash", "-c",
       R"("$0" solve heavy.json --out out.json & )"
       R"(until grep -qs '/kernels_' /proc/$!/maps || ! kill -0 $!; do :; done; kill -INT $!; wait $!)",
       InstallPrefix() / "bin/rotofold"},
      folder.path());
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("cancelled"));
  EXPECT_FALSE(std::filesystem::exists(folder / "out.json"));
}

TEST_F(SolveCommand, DoesNotOverwriteWhatAnEditorSavedMeanwhile) {
  const std::string saved = Contents(folder / "truth.json");
  // As an editor does, this locks the folder to save. The kernels load after the project is read.
  const ProgramResult result =
      RunProgram({"bash", "-c",
                  R"(exec 9<.; flock 9; "$0" solve project.json --out ./project.json 9<&- & )"
                  R"(until grep -qs '/kernels_' /proc/$!/maps || ! kill -0 $!; do :; done; )"
                  R"(mv truth.json project.json; flock -u 9; wait $!)",
                  InstallPrefix() / "bin/rotofold"},
                 folder.path());
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("another program has changed it"));
  EXPECT_TRUE(Contents(folder / "project.json") == saved);
  EXPECT_EQ(Run({"solve", "project.json", "--out", "project.json"}).err, "");
}

TEST(SharedShot, SolvesAndRenders) {
  const auto shared = SharedFolder();
  if (!shared) GTEST_SKIP() << "ROTOFOLD_SHARED is not set";
  const ScratchFolder folder;
  const std::string shot = *shared / "shots/car-shadow";
  ASSERT_EQ(RunRotofold({"solve", shot + "/keys10.json", "--out", folder / "out.json"}).err, "");
  ASSERT_EQ(RunRotofold({"render", folder / "out.json", "--out", folder / "#####.png"}).err, "");
  const Image ours = ReadImage(folder / "00015.png");
  const Image truth = ReadImage(shot + "/masks/00015.png");
  double wrong = 0;
  double area = 0;
  for (size_t i = 0; i < truth.values.size(); ++i) {
    wrong += std::abs(ours.values.at(i) - truth.values[i]);
    area += truth.values[i];
  }
  EXPECT_LT(wrong / area, 0.03);
}

}  // namespace
}  // namespace rotofold
