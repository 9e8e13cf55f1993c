#include <gmock/gmock.h>

#include "base/file.h"
#include "base/module.h"
#include "desktop.h"
#include "editor/window/fonts.h"
#include "editor/window/system_fonts.h"
#include "engine/export.h"
#include "engine/recovery.h"
#include "plate/image_file.h"
#include "project/evaluate.h"
#include "project/file.h"
#include "support/program.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;

constexpr Size kPlate = {320, 200};
constexpr Rgb kFootage = {51, 102, 153};
constexpr Rgb kAccent = {255, 158, 54};
constexpr Rgb kKeyMark = {110, 178, 255};
constexpr Rgb kErrorNotice = {74, 36, 33};
constexpr Rgb kGoodNews = {78, 178, 116};
// Generous parts of the window, which hold one panel each and nothing else of its colours.
constexpr Box kViewer = {{44, 58}, {755, 470}};
constexpr Box kKeyRow = {{0, 630}, {755, 655}};
constexpr Box kManifold = {{760, 52}, {1100, 300}};
constexpr Vec2 kNameField = {950, 499};
constexpr Vec2 kFrameField = {40, 601};
constexpr Vec2 kFolderField = {700, 214};
constexpr Vec2 kSecondFileRow = {400, 261};
constexpr Box kReplaceWarning = {{220, 500}, {500, 526}};
constexpr Box kNotices = {{50, 430}, {90, 475}};
constexpr std::array<Vec2, 4> kCorners = {{{100, 60}, {220, 60}, {220, 150}, {100, 150}}};

class WindowTest : public testing::Test {
 protected:
  void SetUp() override {
    if (!IsInstalled("Xvfb") || !IsInstalled("xdotool")) GTEST_SKIP() << "needs Xvfb and xdotool";
    desktop_.emplace();
    Image frame(kPlate, 3);
    for (size_t i = 0; i < frame.values.size(); ++i) frame.values[i] = float(kFootage[i % 3]) / 255;
    for (int number = 1001; number <= 1021; ++number) {
      WriteImage(folder_ / "frames" / (std::to_string(number) + ".png"), frame);
    }
  }

  // Waits until a colour shows in an area, and has stopped moving.
  Box Await(Rgb color, Box area) const {
    Box found, before;
    EXPECT_TRUE(Eventually([&] {
      before = std::exchange(found, desktop_->Look().Find(color, area));
      return !found.empty() && found.min == before.min && found.max == before.max;
    }));
    return found;
  }
  bool AwaitPixel(Vec2 in_image, Rgb color) const {
    return Eventually([&] { return desktop_->Look().At(InWindow(in_image)) == color; });
  }
  void Open(const fs::path& path) {
    desktop_->StartEditor({path});
    plate_ = Await(kFootage, kViewer);
  }
  Vec2 InWindow(Vec2 place) const { return plate_.min + plate_.Extent().x / kPlate.width * place; }
  void DrawSquare() const {
    for (const Vec2 corner : kCorners) desktop_->Click(InWindow(corner));
    desktop_->Click(InWindow(kCorners[0]));
  }
  // Returns once the file has been written. Events are taken in order, so it has all before this.
  Shape Save() const {
    const std::string before = FileStamp(file_);
    desktop_->Keys({"ctrl+s"});
    if (before.empty()) {
      desktop_->Type(file_);
      desktop_->Keys({"Return"});
    }
    EXPECT_TRUE(Eventually([&] { return FileStamp(file_) != before; }));
    return LoadProject(file_).shapes.at(0);
  }

  ScratchFolder folder_;
  const fs::path file_ = folder_ / "roto.json";
  std::optional<Desktop> desktop_;
  Box plate_;
};

TEST_F(WindowTest, DrawsKeysScrubsDragsUndoesSavesAndReopens) {
  Open(folder_ / "frames/1001.png");
  DrawSquare();
  desktop_->Keys({"End"});
  desktop_->Drag(InWindow(kCorners[1]), InWindow({290, 30}));
  const Shape drawn = Save();
  ASSERT_EQ(drawn.keys.size(), 2);
  EXPECT_EQ(drawn.keys[1].frame, 1021);
  for (int point = 0; point < 4; ++point) {
    EXPECT_LT(Length(drawn.keys[0].value.controls[3 * point] - kCorners[point]), 1);
  }
  EXPECT_LT(Length(drawn.keys[1].value.controls[3] - Vec2{290, 30}), 1.5);

  // Drag the last key to the middle of the timeline, and take that back.
  desktop_->Keys({"Left"});
  Box keys;
  ASSERT_TRUE(Eventually(
      [&] { return (keys = desktop_->Look().Find(kKeyMark, kKeyRow)).Extent().x > 400; }));
  desktop_->Drag({keys.max.x - 5, keys.Center().y}, keys.Center());
  EXPECT_EQ(Save().keys.at(1).frame, 1011);
  desktop_->Keys({"ctrl+z"});

  // Scrub frame 1011 on the manifold: Esc leaves nothing, and Enter a key.
  Box marks;
  ASSERT_TRUE(Eventually(
      [&] { return (marks = desktop_->Look().Find(kKeyMark, kManifold)).Extent().x > 50; }));
  const Vec2 key_point = {marks.min.x + 3, marks.Center().y};
  desktop_->Drag(marks.Center(), key_point);
  desktop_->Keys({"Escape"});
  EXPECT_EQ(Save().keys, drawn.keys);
  desktop_->Drag(marks.Center(), key_point);
  EXPECT_TRUE(Eventually(
      [&] { return Length(desktop_->Look().Find(kAccent, kManifold).Center() - key_point) < 4; }));
  desktop_->Keys({"Return"});
  const Shape scrubbed = Save();
  ASSERT_EQ(scrubbed.keys.size(), 3);
  EXPECT_EQ(scrubbed.keys[1].frame, 1011);

  // An intelligent drag lands its point, and takes the others along.
  const std::vector<Vec2>& before = scrubbed.keys[1].value.controls;
  desktop_->Keys({"d"});
  desktop_->Drag(InWindow(before[6]), InWindow(before[6] + Vec2{20, 20}));
  const std::vector<Vec2> after = Save().keys.at(1).value.controls;
  EXPECT_LT(Length(after[6] - before[6] - Vec2{20, 20}), 1);
  EXPECT_NE(after[9], before[9]);
  desktop_->Keys({"ctrl+z"});
  EXPECT_EQ(Save().keys, scrubbed.keys);

  desktop_->KillEditor();
  Open(file_);
  desktop_->Keys({"a"});
  EXPECT_TRUE(AwaitPixel({160, 100}, {255, 255, 255}));
  EXPECT_TRUE(AwaitPixel({50, 100}, {0, 0, 0}));
  desktop_->Keys({"c"});
  EXPECT_TRUE(AwaitPixel({160, 100}, kFootage));
  EXPECT_TRUE(AwaitPixel({50, 100}, {117, 117, 117}));
}

TEST_F(WindowTest, RecoversAfterACrashAndAsksBeforeQuitting) {
  Open(folder_ / "frames");
  DrawSquare();
  Save();
  desktop_->Keys({"End", "s"});
  const fs::path recovery = desktop_->home() / "state/rotofold/recovery";
  ASSERT_TRUE(Eventually([&] {
    std::error_code error;
    for (const auto& autosave : fs::directory_iterator(recovery, error)) {
      const fs::path project = autosave.path() / "project.json";
      if (fs::exists(project) && LoadProject(project).shapes[0].keys.size() == 2) return true;
    }
    return false;
  }));
  desktop_->KillEditor();

  desktop_->StartEditor({file_});
  desktop_->Keys({"Return"});
  EXPECT_TRUE(Eventually([&] { return desktop_->Title() == "roto.json* - Rotofold"; }));
  desktop_->Keys({"ctrl+q", "Return"});
  EXPECT_EQ(desktop_->EditorStatus(), 0);
  EXPECT_EQ(LoadProject(file_).shapes[0].keys.size(), 2);
}

TEST_F(WindowTest, ShowsAnErrorAndCarriesOnToOpenAndRender) {
  WriteFile(folder_ / "broken.json", "{\"format\": ");
  desktop_->StartEditor({folder_ / "broken.json"});
  Await(kErrorNotice, {{0, 400}, {600, 720}});
  desktop_->Keys({"Escape", "ctrl+o"});
  desktop_->Type(folder_ / "frames/####.png");
  desktop_->Keys({"Return"});
  plate_ = Await(kFootage, kViewer);
  DrawSquare();
  desktop_->Keys({"ctrl+r", "Return"});
  const fs::path last = folder_ / "render/frames.1021.png";
  ASSERT_TRUE(Eventually([&] { return fs::exists(last); }));
  EXPECT_EQ(ReadImage(last).Pixel(160, 100)[0], 1);
}

TEST_F(WindowTest, OpensAndImportsWhatIsDropped) {
  const Project source = {.size = kPlate,
                          .frames = FrameRange{1001, 1021},
                          .shapes = {{.id = 1,
                                      .name = "box",
                                      .topology = {Basis::kBSpline, true, 4},
                                      .keys = {{1001, {{kCorners.begin(), kCorners.end()}}}}}}};
  const fs::path splines = folder_ / "\u7d20\u6750 50%.nk";
  Progress progress;
  ExportFile(source, OpenShot(source), splines, {}, progress);
  desktop_->StartEditor({});
  desktop_->Drop({splines, folder_ / "frames/1003.png", folder_ / "frames/1004.png"});
  Await(kFootage, kViewer);
  EXPECT_EQ(Save().name, "box");

  // A dialog that asks for a file takes it.
  desktop_->Keys({"ctrl+i"});
  desktop_->Drop({splines});
  Save();
  EXPECT_EQ(LoadProject(file_).shapes.size(), 2);
  EXPECT_EQ(LoadProject(file_).plate.parent_path(), folder_ / "frames");
}

TEST_F(WindowTest, HotkeysGetPastAFieldThatIsStillActive) {
  Open(folder_ / "frames");
  DrawSquare();
  Save();
  const auto type_into = [&](Vec2 field, const std::string& text) {
    desktop_->Click(field);
    desktop_->Keys({"ctrl+a"});
    desktop_->Type(text);
  };
  type_into(kNameField, "left arms");
  EXPECT_EQ(Save().name, "left arms");

  // A number has no use for a letter.
  type_into(kFrameField, "1007s");
  EXPECT_EQ(Save().keys.back().frame, 1007);

  // Going back to the viewer ends the typing.
  type_into(kNameField, "leg");
  desktop_->MoveTo(InWindow({10, 10}));
  desktop_->Keys({"End", "s"});
  const Shape shape = Save();
  EXPECT_EQ(shape.name, "leg");
  EXPECT_EQ(shape.keys.back().frame, 1021);
}

TEST_F(WindowTest, GoesToAFolderThatIsTypedIntoADialog) {
  Open(folder_ / "frames");
  DrawSquare();
  fs::create_directory(folder_ / "elsewhere");
  desktop_->Keys({"ctrl+s"});
  desktop_->Click(kFolderField);
  desktop_->Type(folder_ / "elsewhere");
  desktop_->Keys({"Return", "Return"});
  EXPECT_TRUE(Eventually([&] { return fs::exists(folder_ / "elsewhere/frames.json"); }));
}

TEST_F(WindowTest, ReplacesAFileOnlyByTheButtonAndExportsAgainToTheSamePlace) {
  const fs::path earlier = folder_ / "frames.json";
  WriteFile(earlier, "last week's work");
  Open(folder_ / "frames");
  DrawSquare();
  desktop_->Keys({"ctrl+s"});
  for (int click = 0; click < 2; ++click) desktop_->Click(kSecondFileRow);
  Await(kAccent, kReplaceWarning);
  desktop_->Keys({"Escape", "ctrl+e"});
  desktop_->Type("out/a.v2");
  desktop_->Keys({"Return"});
  const fs::path exported = folder_ / "out/a.v2.nk";
  ASSERT_TRUE(Eventually([&] { return fs::exists(exported); }));
  EXPECT_EQ(Contents(earlier), "last week's work");
  fs::remove(exported);
  Await(kGoodNews, kNotices);
  desktop_->Keys({"ctrl+e", "Return"});
  EXPECT_TRUE(Eventually([&] { return fs::exists(exported); }));
}

TEST_F(WindowTest, StillDrawsOnceANewLetterHasRebuiltTheFonts) {
  Open(folder_ / "frames");
  // The help sheet is the largest thing to draw, so no later frame makes ImGui's buffers grow.
  desktop_->Keys({"F1"});
  EXPECT_TRUE(Eventually([&] { return desktop_->Look().At(plate_.Center()) != kFootage; }));
  desktop_->Keys({"F1"});
  desktop_->Drop({folder_ / "\u10d0.json"});
  Await(kErrorNotice, kViewer);
}

TEST(Fonts, BorrowLettersFromTheSystem) {
  constexpr ImWchar kGeorgianAn = 0x10d0;
  if (!SystemFonts().FaceWith(kGeorgianAn)) GTEST_SKIP() << "no font here has Georgian letters";
  ImGui::CreateContext();
  LoadFonts(1);
  NoteLetters("\u0440\u0443\u043a\u0430");
  EXPECT_FALSE(FontsLackLetters());
  NoteLetters("arm \u10d0");
  ASSERT_TRUE(FontsLackLetters());
  LoadFonts(1);
  EXPECT_FALSE(FontsLackLetters());
  for (const Font font : {Font::kText, Font::kBold, Font::kSmall}) {
    EXPECT_TRUE(GetFont(font)->FindGlyphNoFallback(kGeorgianAn));
  }
  ImGui::DestroyContext();
}

TEST(Edit, SaysInOneLineThatThereIsNoDisplay) {
  const ProgramResult result = RunProgram(
      {"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", InstallPrefix() / "bin" / "rotofold"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, testing::MatchesRegex("rotofold: there is no display[^\n]*\n"));
}

}  // namespace
}  // namespace rotofold
