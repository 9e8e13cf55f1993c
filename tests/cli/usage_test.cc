// What a new user types, slips included, and what the program says back.

#include <gmock/gmock.h>

#include "plate/movie.h"
#include "project/evaluate.h"
#include "project/file.h"
#include "support/files.h"
#include "support/program.h"
#include "support/sample_project.h"

namespace rotofold {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Usage : public testing::Test {
 protected:
  Usage() { SaveProject(project_, folder_ / "p.json"); }
  ProgramResult Run(const std::vector<std::string>& arguments) const {
    return RunRotofold(arguments, folder_.path());
  }
  FrameRange KeysOf(const char* name) const { return KeySpan(LoadProject(folder_ / name)); }

  ScratchFolder folder_;
  Project project_ = SampleProject(2, 5, 2, {0, 4});
};

TEST_F(Usage, NamesTheSlipAndWhatToDoInstead) {
  struct Case {
    std::vector<std::string> arguments;
    int status;
    const char* advice;
  };
  for (const Case& each : std::vector<Case>{
           {{"slove"}, 2, "\"slove\" is neither a command nor a file"},
           {{"slove", "p.json", "--out", "p.json"}, 2, "\"slove\" is neither"},
           {{"render", "p.json"}, 2, "see rotofold render --help"},
           {{"solve", "plate.mov", "-o", "x.json"}, 1, "`rotofold plate.mov` starts one"},
           {{"render", "roto.nk", "-o", "#.png"}, 1, "`rotofold import` makes one"},
           {{"solve", "p.json", "-o", "comp.nk"}, 1, "rotofold export makes splines"},
           {{"export", "p.json", "--shapes", "arm", "-o", "comp.nk"}, 1, "\"shape 2\" (#2)"},
       }) {
    const ProgramResult result = Run(each.arguments);
    EXPECT_EQ(result.status, each.status) << each.advice;
    EXPECT_THAT(result.err, HasSubstr(each.advice));
  }
  EXPECT_FALSE(exists(folder_ / "comp.nk"));
}

TEST_F(Usage, SaysWhatItDidAndWhereToKeyNext) {
  EXPECT_THAT(Run({"solve", "p.json", "-o", "p.json", "--shapes", "#2"}).out,
              AllOf(HasSubstr("Solved 1 shape: p.json"), HasSubstr("frame 2 of \"shape 2\"")));
  EXPECT_THAT(Run({"export", "p.json", "-o", "a.nk", "--shapes", "#1"}).out,
              HasSubstr("Exported 1 of 2 shapes"));
  EXPECT_THAT(Run({"import", "a.nk", "-o", "b.json"}).out, HasSubstr("Imported 1 shape "));
  EXPECT_THAT(Run({"render", "--help"}).out, HasSubstr("Example: rotofold render "));
}

TEST_F(Usage, SplinesOnAMovieLandOnTheSamePicturesInNuke) {
  project_.plate = folder_ / "plate.mov";
  project_.size.reset();
  WriteMovie(project_.plate, {{64, 36}, {0, 4}}, [](int) { return Image({64, 36}, 3); });
  SaveProject(project_, folder_ / "p.json");
  ASSERT_THAT(Run({"export", "p.json", "-o", "a.nk"}).out, HasSubstr("on frames 1 to 5"));
  Run({"import", "a.nk", "-o", "nuke.json"});
  EXPECT_EQ(KeysOf("nuke.json"), (FrameRange{1, 5}));
  EXPECT_EQ(Run({"import", "a.nk", "--plate", "plate.mov", "-o", "back.json"}).err, "");
  EXPECT_EQ(KeysOf("back.json"), (FrameRange{0, 4}));
  EXPECT_THAT(Run({"export", "p.json", "-o", "a.nk", "--offset", "0"}).out, HasSubstr("0 to 4"));
  EXPECT_THAT(Run({"export", "p.json", "-o", "a.fxs"}).out, HasSubstr("0 to 4"));
  EXPECT_THAT(Run({"export", "p.json", "-o", "a.py"}).out, HasSubstr("1 to 5"));
}

}  // namespace
}  // namespace rotofold
