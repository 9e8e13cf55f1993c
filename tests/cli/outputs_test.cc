// No output of any command can replace what the command reads.

#include <map>

#include <gmock/gmock.h>

#include "base/file.h"
#include "engine/session.h"
#include "plate/image_file.h"
#include "project/file.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/program.h"
#include "support/sample_project.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

class Outputs : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* file : {"plate/00.png", "plate/01.png", "guide/0.png", "guide/1.png"}) {
      WriteImage(folder_ / file, Image({32, 16}, 3, 0.5));
    }
    project_.size.reset();
    project_.plate = folder_ / "plate/##.png";
    project_.shapes[0].settings.guide = folder_ / "guide";
    SaveProject(project_, folder_ / "p.json");
    for (const char* file : {"in.nk", "in.csv", "lens.csv"}) WriteFile(folder_ / file, "input");
    fs::create_directory_symlink("plate", folder_ / "alias");
    before_ = Files();
  }

  void TearDown() override { EXPECT_TRUE(Files() == before_); }

  void ExpectRefusal(Words command, const std::string& output) const {
    command.push_back(output);
    const ProgramResult result = RunRotofold(command, folder_.path());
    EXPECT_EQ(result.status, 1) << testing::PrintToString(command);
    EXPECT_THAT(result.err, testing::HasSubstr("writing this would"));
  }

  // Through a link of the given name, so that the output has the extension that it needs.
  void ExpectRefusal(const Words& command, const std::string& link, const Words& victims) const {
    for (const std::string& victim : victims) {
      fs::create_symlink(victim, folder_ / link);
      ExpectRefusal(command, link);
      ExpectRefusal(command, "missing/../" + link);
      fs::remove(folder_ / link);
    }
  }

  std::map<fs::path, std::string> Files() const {
    std::map<fs::path, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder_.path())) {
      files[entry] = entry.is_regular_file() ? Contents(entry) : "";
    }
    return files;
  }

  ScratchFolder folder_;
  Project project_ = SampleProject(1, 5, 2, {0, 1});
  std::map<fs::path, std::string> before_;
};

TEST_F(Outputs, NoKindOfOutputFollowsALinkToAnInput) {
  const Words pictures = {"plate/01.png", "guide/1.png"};
  const Words all = {"plate/01.png", "guide/1.png", "p.json"};
  ExpectRefusal({"solve", "p.json", "--out"}, "x.json", pictures);
  ExpectRefusal({"merge", "p.json", "--out"}, "x.json", pictures);
  ExpectRefusal({"render", "p.json", "--frames", "1", "--out"}, "x.exr", all);
  ExpectRefusal({"render", "p.json", "--out"}, "x.mov", all);
  ExpectRefusal({"export", "p.json", "--out"}, "x.nk", all);
  ExpectRefusal({"import", "in.nk", "--plate", "plate", "--out"}, "x.json", {pictures[0], "in.nk"});
  for (const char* command : {"manifold", "bench"}) {
    ExpectRefusal({command, "p.json", "--out"}, "x.json", all);
    ExpectRefusal({command, "p.json", "--out", "new.json", "--plot"}, "x.png", all);
  }
  ExpectRefusal({"lift", "in.csv", "--intrinsics", "lens.csv", "--out"}, "x.csv",
                {"in.csv", "lens.csv"});
  for (const auto& [option, link] :
       {std::pair{"--save-model", "x.json"}, std::pair{"--gltf", "x.glb"},
        std::pair{"--plot", "x.png"}, std::pair{"--save-tracks", "x.csv"},
        std::pair{"--solve-again", "x.json"}}) {
    ExpectRefusal({"lift", "p.json", "--out", "new.csv", option}, link, all);
  }
}

TEST_F(Outputs, NoSpellingOfAPatternReachesTheFootageOrAGuide) {
  for (const char* pattern : {"plate/%02d.png", "plate/0#.png", "alias/####.png", "plate/##.PNG",
                              "guide/#.png", "guide/matte.#.exr", "new/../alias/%d.png"}) {
    ExpectRefusal({"render", "p.json", "--out"}, pattern);
  }
  fs::create_symlink("plate/00.png", folder_ / "1.svg");
  ExpectRefusal({"export", "p.json", "--out"}, "#.svg");
  fs::remove(folder_ / "1.svg");
}

TEST_F(Outputs, AGuideGivenOnlyToTheCommandIsSafeToo) {
  WriteImage(folder_ / "other/1.png", Image({32, 16}, 1));
  ExpectRefusal({"solve", "p.json", "--guide", "other/#.png", "--out"}, "other/1.png");
  fs::remove_all(folder_ / "other");
}

TEST_F(Outputs, TheEditorDoesNotSaveOverTheFootageOrAGuide) {
  Session session(project_, OpenShot(project_), {}, {});
  for (const char* file : {"alias/00.png", "guide/0.png"}) {
    EXPECT_THAT([&] { session.Save(folder_ / file, true); }, FailsWith("writing this would"));
  }
}

}  // namespace
}  // namespace rotofold
