#include "plate/sequence.h"

#include <atomic>

#include "base/file.h"
#include "base/parallel.h"
#include "base/path.h"
#include "pictures.h"
#include "plate/canvas.h"
#include "plate/footage_files.h"
#include "plate/frame_cache.h"
#include "plate/image_file.h"
#include "plate/plate.h"
#include "support/errors.h"
#include "support/files.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;

constexpr Size kSize = {70, 50};

void WriteFrames(const fs::path& pattern, FrameRange frames) {
  for (int frame = frames.first; frame <= frames.last; ++frame) {
    WriteImage(FramePattern::Parse(pattern)->Path(frame), TestPicture(kSize, frame));
  }
}

TEST(FramePattern, FormatsAsPrintfDoes) {
  EXPECT_EQ(FramePattern::Parse("a#b/m.####.exr")->Path(12), "a#b/m.0012.exr");
  EXPECT_EQ(FramePattern::Parse("m.%04d.exr")->Path(-3), "m.-003.exr");
  EXPECT_EQ(FramePattern::Parse("take#2_%d.png")->Path(100), "take#2_100.png");
  EXPECT_EQ(FramePattern::Parse("##.png")->Path(1001), "1001.png");
  EXPECT_FALSE(FramePattern::Parse("##/50%_hd.png"));
}

TEST(FramePattern, TellsASignFromASeparator) {
  EXPECT_EQ(FramePattern::FromFrameName("shot-0012.png")->WithHashes(), "shot-####.png");
  EXPECT_EQ(FramePattern::FromFrameName("shot.-012.png")->WithHashes(), "shot.####.png");
  EXPECT_EQ(FramePattern::FromFrameName("v2_0012_left.jp2")->WithHashes(), "v2_####_left.jp2");
  EXPECT_FALSE(FramePattern::FromFrameName("still.jp2"));
}

TEST(Sequence, IsTheSameByEveryName) {
  const ScratchFolder folder;
  WriteFrames(folder / "sh010_v2.####.PNG", {1001, 1004});
  WriteImage(folder / "thumbnail_1.jpg", TestPicture(kSize));
  WriteFile(folder / "._sh010_v2.1000.PNG", "a resource fork");
  WriteFile(folder / "notes_1.txt", "");
  for (const char* name : {"sh010_v2.####.PNG", "sh010_v2.%04d.PNG", "sh010_v2.1003.PNG",
                           "sh010_v2.#.PNG", "sh010_v2.#####.PNG", ""}) {
    const auto plate = OpenPlate(folder / name);
    EXPECT_EQ(plate->info().frames, (FrameRange{1001, 1004})) << name;
    EXPECT_EQ(plate->info().size, kSize);
    EXPECT_EQ(plate->Read(1002), TestPicture(kSize, 1002)) << name;
  }
}

TEST(Sequence, KeepsNegativeAndUnpaddedNumbers) {
  for (const char* pattern : {"a.####.png", "a.#.png"}) {
    const ScratchFolder folder;
    WriteFrames(folder / pattern, {-11, 11});
    const FramePattern names = *FramePattern::Parse(folder / pattern);
    for (const fs::path& name :
         {folder / pattern, folder.path(), names.Path(-11), names.Path(0), names.Path(10)}) {
      EXPECT_EQ(OpenPlate(name)->info().frames, (FrameRange{-11, 11})) << name;
      EXPECT_EQ(OpenPlate(name)->Read(-2), TestPicture(kSize, -2)) << name;
    }
  }
}

TEST(Sequence, KeepsDifferentPaddingsApart) {
  const ScratchFolder folder;
  WriteFrames(folder / "##.png", {1, 2});
  WriteFrames(folder / "####.png", {2, 5});
  EXPECT_EQ(Sequence(folder / "##.png").frames(), (FrameRange{1, 2}));
  EXPECT_EQ(Sequence(folder / "0003.png").frames(), (FrameRange{2, 5}));
}

TEST(Sequence, SaysWhyThereIsNone) {
  const ScratchFolder folder;
  EXPECT_THAT([&] { OpenPlate(folder.path()); }, FailsWith("no numbered images"));
  EXPECT_THAT([&] { OpenPlate(folder / "gone/#.png"); }, FailsWith("gone/#.png", "No such"));
  EXPECT_THAT([&] { OpenPlate(folder / "gone.mov"); }, FailsWith("gone.mov", "no such file"));
  WriteFrames(folder / "left.##.png", {1, 2});
  WriteFrames(folder / "right.##.png", {1, 2});
  EXPECT_THAT([&] { OpenPlate(folder.path()); }, FailsWith("left.##.png", "right.##.png"));
  EXPECT_THAT([&] { OpenPlate(folder / "up.##.png"); }, FailsWith("up.##.png", "no file matches"));
}

TEST(Sequence, NamesAMissingTruncatedOrOddSizedFrame) {
  for (const std::string extension : {".png", ".jpg", ".exr", ".tif", ".dpx"}) {
    const ScratchFolder folder;
    const auto file = [&](const std::string& number) { return folder / (number + extension); };
    WriteFrames(file("##"), {1, 6});
    fs::remove(file("02"));
    fs::resize_file(file("03"), fs::file_size(file("03")) * 3 / 4);
    fs::resize_file(file("04"), 0);
    WriteImage(file("05"), TestPicture({8, 8}));
    const auto plate = OpenPlate(folder.path());
    EXPECT_THAT([&] { plate->Read(2); }, FailsWith("02" + extension, "frame 2 is missing"));
    EXPECT_THAT([&] { plate->Read(3); }, FailsWith("03" + extension));
    EXPECT_THAT([&] { plate->Read(3, {0, 0, 4, 4}); }, FailsWith("03" + extension));
    EXPECT_THAT([&] { plate->Read(4); }, FailsWith("04" + extension, "empty"));
    EXPECT_THAT([&] { plate->Read(5); }, FailsWith("05" + extension, "8x8", "70x50"));
    EXPECT_THAT([&] { plate->Read(7); }, FailsWith("frame 7", "1 to 6"));
    EXPECT_NO_THROW(plate->Read(6));
  }
}

TEST(FootageFiles, OwnsItsFramesByAnyPath) {
  const ScratchFolder folder;
  WriteFrames(folder / "store/##.png", {1, 2});
  fs::create_directory_symlink("store", folder / "alias");
  fs::create_directory(folder / "links");
  fs::create_symlink("../store/01.png", folder / "links/01.png");
  const auto owns = [&](const char* footage, const char* file) {
    return FootageFiles(folder / footage).Owns(RealPath(folder / file));
  };
  for (const char* footage : {"store/##.png", "alias/%d.png", "store/02.png", "store"}) {
    for (const char* file : {"alias/02.png", "new/../store/03.png", "links/01.png", "store/1.PNG",
                             "new/../links/01.png", "store/-0007.png"}) {
      EXPECT_TRUE(owns(footage, file)) << footage << " " << file;
    }
    EXPECT_FALSE(owns(footage, "01.png"));
  }
  EXPECT_FALSE(owns("store/##.png", "store/matte.01.png"));
  EXPECT_TRUE(owns("store", "store/matte.01.png"));
  EXPECT_TRUE(owns("links", "store/01.png"));
  // The folder is now ambiguous, and cannot be opened.
  WriteFrames(folder / "store/other.##.png", {1, 2});
  EXPECT_TRUE(owns("store", "store/01.png"));
}

TEST(FrameCache, DropsTheFrameUsedLongestAgo) {
  std::atomic<int> reads = 0;
  const auto plate = MakePlate({kSize, {0, 9}}, [&](int frame) {
    ++reads;
    if (frame == 9) throw Error("damaged");
    return TestPicture(kSize, frame);
  });
  FrameCache cache(plate, 3 * TestPicture(kSize).values.size() * sizeof(float));
  ParallelFor(8, [&](int) { cache.Get(0); });
  EXPECT_EQ(reads, 1);
  for (const int frame : {1, 2, 0, 3}) EXPECT_EQ(*cache.Get(frame), TestPicture(kSize, frame));
  for (const int held : {0, 2, 3}) cache.Get(held);
  EXPECT_EQ(reads, 4);
  cache.Get(1);
  EXPECT_EQ(reads, 5);
  for (int i = 0; i < 2; ++i) EXPECT_THAT([&] { cache.Get(9); }, FailsWith("damaged"));
  EXPECT_EQ(reads, 7);
}

double Ink(const Image& image) {
  double sum = 0;
  for (size_t i = 0; i < image.values.size(); i += 3) sum += image.values[i];
  return sum;
}

TEST(Canvas, LaysDownTheAreaOfEachMark) {
  Image disc(kSize, 3);
  DrawDisc(disc, {30.3, 20.6}, 10, {1, 1, 1});
  EXPECT_NEAR(Ink(disc), 314.2, 1);
  Image line(kSize, 3);
  const std::array<Vec2, 3> points = {{{-1e9, 10.3}, {20, 10.3}, {1e9, 10.3}}};
  DrawPolyline(line, points, false, 2, {1, 1, 1, 0.5});
  EXPECT_NEAR(Ink(line), kSize.width, 1e-3);
}

TEST(Canvas, AlignsText) {
  Image image(kSize, 3);
  DrawText(image, {40, 25}, "Hé", 20, {1, 1, 1}, TextAlign::kRight);
  const int width = static_cast<int>(std::ceil(TextWidth("Hé", 20)));
  EXPECT_GT(Ink(image), 50);
  EXPECT_EQ(Ink(Crop(image, {40 - width, 15, width, 20})), Ink(image));
}

}  // namespace
}  // namespace rotofold
