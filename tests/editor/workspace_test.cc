#include <gmock/gmock.h>

#include "base/file.h"
#include "editor/actions.h"
#include "editor/exchange_jobs.h"
#include "editor/folder_listing.h"
#include "engine/import.h"
#include "plate/frame_pattern.h"
#include "plate/movie.h"
#include "project/edit_shape.h"
#include "project/evaluate.h"
#include "project/file.h"
#include "support/files.h"
#include "support/sample_project.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

class WorkspaceTest : public testing::Test {
 protected:
  WorkspaceTest() {
    for (int frame = 1001; frame <= 1004; ++frame) {
      WriteImage(folder_ / fmt::format("shot/frames/a.{}.png", frame), Image({64, 48}, 3, 0.5F));
    }
  }
  // Opens the footage and draws on it.
  void Draw(const char* footage = "shot/frames/a.####.png") {
    workspace_->Open(folder_ / footage);
    editor().pen.emplace(Basis::kBSpline, true, editor().frame() + 1);
    for (const Vec2 point : {Vec2{5, 5}, Vec2{60, 9}, Vec2{30, 45}}) editor().pen->AddPoint(point);
    editor().FinishDrawing();
  }
  void FinishJob() {
    workspace_->job().Wait();
    workspace_->job().Poll();
  }
  void Restart() {
    workspace_.emplace(UserFolders{folder_ / "config", folder_ / "recovery", folder_ / "sittings"},
                       "cpu");
  }
  void SetUp() override { Restart(); }
  Editor& editor() { return *workspace_->editor(); }

  ScratchFolder folder_;
  std::optional<Workspace> workspace_;
};

TEST_F(WorkspaceTest, AsksBeforeDroppingUnsavedWork) {
  Draw();
  workspace_->Quit();
  EXPECT_EQ(workspace_->dialog, Dialog::kUnsaved);
  workspace_->Save();
  EXPECT_EQ(workspace_->dialog, Dialog::kSaveAs);
  EXPECT_THROW(workspace_->SaveAs(folder_ / "shot/frames/a.1001.png"), Error);
  EXPECT_FALSE(workspace_->quitting());
  workspace_->Quit();
  workspace_->SaveAs(folder_ / "p.json");
  EXPECT_TRUE(workspace_->quitting());
  Restart();
  EXPECT_THAT(workspace_->preferences.recent, ElementsAre(folder_ / "p.json"));
  EXPECT_TRUE(workspace_->orphans().empty());
}

TEST_F(WorkspaceTest, FindsTheFootageOfAMovedOrResavedProjectAndAsksForLostFootage) {
  Draw();
  workspace_->SaveAs(folder_ / "elsewhere/p.json");
  workspace_->SaveAs(folder_ / "shot/p.json");
  workspace_->Open(folder_ / "elsewhere/p.json");
  EXPECT_EQ(editor().shot().frames, (FrameRange{1001, 1004}));
  fs::rename(folder_ / "shot", folder_ / "moved");
  workspace_->Open(folder_ / "moved/p.json");
  EXPECT_EQ(editor().project().plate, folder_ / "moved/frames/a.####.png");
  EXPECT_THROW(workspace_->Open(folder_ / "elsewhere/p.json"), Error);
  ASSERT_EQ(workspace_->dialog, Dialog::kLocateFootage);
  workspace_->LocateFootage(folder_ / "moved/frames");
  EXPECT_EQ(workspace_->Title(), "p.json* - Rotofold");
}

TEST_F(WorkspaceTest, OffersTheWorkOfAnEditorThatDied) {
  Draw();
  workspace_->SaveAs(folder_ / "p.json");
  PressKey(*workspace_, "Ctrl+Left");
  editor().session().Settle();
  const Project unsaved = editor().project();
  Restart();
  workspace_->Open(folder_ / "p.json");
  ASSERT_EQ(workspace_->dialog, Dialog::kRecover);
  workspace_->Recover(workspace_->orphans()[0]);
  workspace_->Save();
  EXPECT_EQ(LoadProject(folder_ / "p.json"), unsaved);
  EXPECT_TRUE(fs::is_empty(folder_ / "recovery"));
}

TEST_F(WorkspaceTest, OffersWorkThatWasNeverSavedWhenItsFootageIsOpenedAgain) {
  Draw();
  editor().session().Settle();
  Restart();
  WriteImage(folder_ / "shot/frames/b.1.png", Image({64, 48}, 3));
  workspace_->Open(folder_ / "shot/frames/b.#.png");
  EXPECT_EQ(workspace_->dialog, Dialog::kNone);
  workspace_->Open(folder_ / "shot/frames/a.####.png");
  ASSERT_EQ(workspace_->dialog, Dialog::kRecover);
  workspace_->Recover(workspace_->orphans()[0]);
  EXPECT_EQ(editor().project().shapes.size(), 1);
}

TEST_F(WorkspaceTest, RecoversWorkWhoseFootageHasMoved) {
  Draw();
  editor().session().Settle();
  Restart();
  fs::rename(folder_ / "shot", folder_ / "moved");
  EXPECT_THROW(workspace_->Recover(workspace_->orphans().at(0)), Error);
  ASSERT_EQ(workspace_->dialog, Dialog::kLocateFootage);
  workspace_->LocateFootage(folder_ / "moved/frames");
  EXPECT_EQ(editor().project().shapes.size(), 1);
  EXPECT_TRUE(workspace_->orphans().empty());
}

TEST_F(WorkspaceTest, RendersAndCopiesForNukeWhileTheShapeIsStillAPreview) {
  Draw();
  StartRender(*workspace_, {.output = folder_ / "out/m.####.png"});
  FinishJob();
  EXPECT_EQ(ReadImage(folder_ / "out/m.1004.png").Pixel(31, 20)[0], 1);
  EXPECT_TRUE(AnyFileExists(folder_ / "out/m.####.png"));
  WriteFile(folder_ / "take#2.json", "{}");
  EXPECT_TRUE(AnyFileExists(folder_ / "take#2.json"));
  std::string clipboard;
  workspace_->write_clipboard = [&](const std::string& text) { clipboard = text; };
  workspace_->read_clipboard = [&] { return clipboard; };
  PressKey(*workspace_, "Ctrl+Shift+C");
  FinishJob();
  PressKey(*workspace_, "Ctrl+Shift+V");
  EXPECT_EQ(editor().project().shapes.size(), 2);
}

TEST_F(WorkspaceTest, SplinesOnAMovieGoToNukeAndBackOnTheSamePictures) {
  WriteMovie(folder_ / "a.mov", {{64, 48}, {0, 3}}, [](int) { return Image({64, 48}, 3); });
  Draw("a.mov");
  workspace_->write_clipboard = [&](const std::string& text) { WriteFile(folder_ / "a.nk", text); };
  workspace_->read_clipboard = [&] { return Contents(folder_ / "a.nk"); };
  StartCopyForNuke(*workspace_);
  FinishJob();
  EXPECT_THAT(workspace_->notices.at(0).text, testing::HasSubstr("on frames 1 to 4"));
  const auto newest_keys = [&] { return KeySpan({.shapes = {editor().project().shapes.back()}}); };
  PasteFromNuke(*workspace_);
  const FrameRange pasted = newest_keys();
  workspace_->Open(folder_ / "a.nk");
  EXPECT_EQ(newest_keys(), pasted);
  EXPECT_EQ(pasted.first + 1, KeySpan(ImportFile(folder_ / "a.nk").project).first);
  ImportInto(*workspace_, folder_ / "a.nk", {.frame_offset = 0});
  EXPECT_EQ(newest_keys().first, pasted.first + 1);
}

TEST_F(WorkspaceTest, TakesUpWhereTheLastSittingLeftOff) {
  Draw();
  workspace_->SaveAs(folder_ / "p.json");
  const auto reopen = [&] {
    workspace_->Quit();
    workspace_->DiscardAndContinue();
    Restart();
    workspace_->Open(folder_ / "p.json");
  };
  for (const char* chord : {"Right", "I", "Right", "O", "Ctrl+A", "P"})
    PressKey(*workspace_, chord);
  EXPECT_FALSE(editor().session().modified());
  reopen();
  EXPECT_EQ(editor().frame(), 1003);
  EXPECT_EQ(editor().playhead.range(), (FrameRange{1002, 1003}));
  EXPECT_THAT(editor().pins[editor().selection.Active()], ElementsAre(0, 1, 2));

  // Pins on a point that was never saved would hold the wrong ones.
  editor().EditShapes("Insert", {1},
                      [](Shape shape) { return InsertPoint(std::move(shape), {0, 0.5}); });
  reopen();
  EXPECT_TRUE(editor().pins.empty());
}

TEST_F(WorkspaceTest, ExportsTheActiveShapeIn3D) {
  const Project project = SampleProject(1, 12, 4, {0, 11});
  workspace_->Adopt(project, OpenShot(project));
  StartExportLifted(*workspace_, folder_ / "a.glb");
  FinishJob();
  EXPECT_TRUE(Contents(folder_ / "a.glb").starts_with("glTF"));
}

TEST_F(WorkspaceTest, GoodNewsStaysUntilTheArtistIsBack) {
  workspace_->Notify("Rendered", Notice::Kind::kLasting);
  workspace_->Notify("Failed", Notice::Kind::kError);
  workspace_->Poll(100);
  workspace_->NoteActivity();
  workspace_->Poll(101);
  EXPECT_EQ(workspace_->notices.size(), 2);
  workspace_->Poll(110);
  EXPECT_THAT(workspace_->notices, ElementsAre(testing::Field(&Notice::text, "Failed")));
}

TEST_F(WorkspaceTest, ListsASequenceAsOneEntry) {
  const std::vector<FolderEntry> entries = ListFolder(folder_ / "shot/frames", {});
  ASSERT_EQ(entries.size(), 1);
  EXPECT_EQ(entries[0].name, "a.####.png");
  EXPECT_EQ(entries[0].detail, "1001 to 1004");
  EXPECT_EQ(ResolveTypedPath("/a/b", " '../c d.mov' "), "/a/c d.mov");
}

TEST(WithEnding, ChangesTheFormatAndKeepsTheRestOfTheName) {
  EXPECT_EQ(WithEnding("sh010.v002", ".nk"), "sh010.v002.nk");
  EXPECT_EQ(WithEnding("sh010.v002.nk", ".fxs"), "sh010.v002.fxs");
  EXPECT_EQ(WithEnding("a.mov", ".####.png"), "a.####.png");
  EXPECT_EQ(WithEnding("a_###.png", ".mp4"), "a.mp4");
  EXPECT_EQ(WithEnding("mattes/#####.png", ".####.exr"), "mattes/#####.exr");
  EXPECT_EQ(WithEnding("mattes/####", ".mov"), "mattes.mov");
}

void Fill(FrameFeed& feed, const FrameFeed::Demand& demand) {
  do {
    feed.Wait();
    feed.Poll(demand);
    EXPECT_LE(feed.HeldBytes(), feed.max_bytes());
  } while (feed.busy());
}

TEST(FrameFeed, HoldsTheFramesRoundThePlayheadWithinItsLimit) {
  constexpr Size kSize = {64, 36};
  const auto plate = MakePlate({kSize, {0, 99}}, [&](int frame) {
    if (frame == 70) throw Error("frame 70 is damaged");
    return Image(kSize, 3, float(frame) / 255);
  });
  FrameFeed feed(plate, size_t{9} * 4 * kSize.width * kSize.height);
  const auto fill = [&](int frame) { Fill(feed, {frame, {0, 99}}); };
  fill(50);
  EXPECT_THAT(feed.HeldFrames(), ElementsAre(FrameRange{48, 56}));
  EXPECT_EQ(*static_cast<const std::uint8_t*>(feed.Find(53).pixels.get()), 53);
  fill(97);
  EXPECT_THAT(feed.HeldFrames(), ElementsAre(FrameRange{0, 3}, FrameRange{95, 99}));
  EXPECT_THROW(fill(70), Error);
  fill(70);
  EXPECT_TRUE(feed.Ready(70) && feed.Find(71));
}

TEST(FrameFeed, ReadsAheadBeforeItTurnsBack) {
  std::vector<int> order;
  const auto plate = MakePlate({{1, 1}, {0, 99}}, [&](int frame) {
    order.push_back(frame);
    return Image({1, 1}, 3);
  });
  FrameFeed feed(plate, size_t{9} * 4);
  Fill(feed, {50, {0, 99}});
  EXPECT_THAT(order, ElementsAre(50, 51, 52, 53, 54, 55, 56, 49, 48));
}

TEST(FrameFeed, SeveralReadersKeepToTheLimitWhileThePlayheadLeaps) {
  const auto plate = MakePlate({{1, 1}, {0, 999}}, [](int) { return Image({1, 1}, 3); });
  FrameFeed feed(plate, size_t{65} * 4);
  for (int step = 0; step < 400; ++step) {
    feed.Poll({step / 3 * 37 % 1000, {0, 999}, false, step % 5 == 0, {step, 999 - step}});
    ASSERT_LE(feed.HeldBytes(), feed.max_bytes());
    if (step % 2 == 0) feed.Wait();
  }
  Fill(feed, {500, {0, 999}});
  EXPECT_THAT(feed.HeldFrames(), ElementsAre(FrameRange{484, 548}));
}

TEST(Picture, ReadsBackAsFootage) {
  Image image({7, 5}, 3);
  for (size_t i = 0; i < image.values.size(); ++i) image.values[i] = float(2 * i) / 255;
  constexpr PixelRect kRegion = {2, 1, 4, 3};
  EXPECT_EQ(AsPlate(BytePicture(image), 1001)->Read(1001, kRegion), Crop(image, kRegion));
  EXPECT_EQ(AsPlate({}, 1001), nullptr);
}

TEST(FrameFeed, DecodesAFrameOnceForItselfAndItsThumbnail) {
  constexpr Size kSize = {1283, 6};
  std::atomic<int> reads = 0;
  const auto plate = MakePlate({kSize, {0, 9}}, [&](int) {
    ++reads;
    Image image(kSize, 3);
    for (size_t i = 0; i < image.values.size(); ++i) image.values[i] = float(1 + i % 3) / 5;
    return image;
  });
  FrameFeed feed(plate, size_t{1} << 30);
  Fill(feed, {.loop = {0, 9}, .thumbnails = {4, 9}});
  EXPECT_EQ(reads, 10);
  const Picture small = feed.Thumbnail(9);
  ASSERT_EQ(small.size, (Size{427, 2}));
  const std::span bytes(static_cast<const std::uint8_t*>(small.pixels.get()), 4 * 427 * 2);
  EXPECT_THAT(std::vector(bytes.end() - 4, bytes.end()), ElementsAre(51, 102, 153, 255));
}

}  // namespace
}  // namespace rotofold
