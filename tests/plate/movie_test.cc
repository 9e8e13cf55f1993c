#include "plate/movie.h"

#include <numeric>
#include <random>

#include "base/file.h"
#include "base/parallel.h"
#include "pictures.h"
#include "support/errors.h"
#include "support/files.h"

namespace rotofold {
namespace {

constexpr Size kSize = {64, 48};
constexpr int kFrames = 30;

class Movie : public testing::Test {
 protected:
  void SetUp() override {
    if (!IsInstalled("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
    for (int frame = 0; frame < kFrames; ++frame) {
      WriteImage(folder_ / fmt::format("{}.png", frame), TestPicture(kSize, frame));
    }
  }
  void Ffmpeg(const std::string& arguments) { RunTool("ffmpeg -y " + arguments, folder_.path()); }

  // Against the frames that the ffmpeg program shows, which puts chroma half a pixel to one side.
  void ExpectSameAsFfmpeg(const std::string& name, int frames) {
    Ffmpeg("-i " + name +
           " -fps_mode passthrough -start_number 0 -pix_fmt rgb24 "
           "-sws_flags bilinear+accurate_rnd+full_chroma_int shown%d.png");
    const auto plate = OpenPlate(folder_ / name);
    const auto shown = OpenPlate(folder_ / "shown#.png");
    ASSERT_EQ(shown->info().frames.size(), frames);
    ASSERT_EQ(plate->info().frames, shown->info().frames);
    for (int frame = frames - 1; frame >= 0; --frame) {
      ASSERT_LT(LargestDifference(plate->Read(frame), shown->Read(frame)), 0.06) << frame;
    }
    const PixelRect region = {35, 33, 9, 12};
    EXPECT_EQ(plate->Read(3, region), Crop(plate->Read(3), region));
  }

  ScratchFolder folder_;
};

class MovieCodec : public Movie, public testing::WithParamInterface<const char*> {};

TEST_P(MovieCodec, GivesTheSameFramesInAnyOrder) {
  const std::string arguments = GetParam();
  const std::string name = arguments.substr(arguments.rfind(' ') + 1);
  Ffmpeg("-i %d.png " + arguments);
  ExpectSameAsFfmpeg(name, kFrames);

  const auto in_sequence = OpenPlate(folder_ / name);
  std::vector<Image> expected(kFrames);
  for (int frame = 0; frame < kFrames; ++frame) expected[frame] = in_sequence->Read(frame);
  std::vector<int> order(kFrames);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937(1));
  const auto shuffled = OpenPlate(folder_ / name);
  ParallelFor(kFrames, [&](int i) { EXPECT_EQ(shuffled->Read(order[i]), expected[order[i]]); });
  for (const int frame : {7, 8, 15, 29}) {
    EXPECT_EQ(OpenPlate(folder_ / name)->Read(frame), expected[frame]) << frame;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Codecs, MovieCodec,
    testing::Values(
        "-pix_fmt yuv420p -x264-params keyint=8:bframes=3:b-adapt=0:open-gop=1 a.mp4",
        "-pix_fmt yuvj420p -g 8 -bf 2 a.mkv", "-pix_fmt yuv420p -c:v libx264 -g 8 -bf 2 a.ts",
        "-pix_fmt yuv420p -c:v libx264 -g 8 -bf 2 untimed.avi",
        "-c:v prores_ks -pix_fmt yuv422p10le a.mov",
        "-vf scale=256:128,setsar=1 -c:v dnxhd -profile:v dnxhr_hq -pix_fmt yuv422p a.mxf",
        "-c:v qtrle rgb.mov"));

TEST_F(Movie, FromAPhoneIsUprightWithEveryFrame) {
  Ffmpeg("-i %d.png -vf setpts=N*N/10/TB+N/TB -fps_mode passthrough -pix_fmt yuv420p uneven.mp4");
  // FFmpeg 6 moved the rotation from an output's metadata to an option of the input.
  const bool modern = RunTool("ffmpeg -h full", {}).find("-display_rotation") != std::string::npos;
  for (const int degrees : {90, 180, 270}) {
    Ffmpeg(modern ? fmt::format("-display_rotation {} -i uneven.mp4 -c copy a.mov", degrees)
                  : fmt::format("-i uneven.mp4 -c copy -metadata:s:v rotate={} a.mov", degrees));
    EXPECT_EQ(OpenPlate(folder_ / "a.mov")->info().size.width, degrees == 180 ? 64 : 48);
    ExpectSameAsFfmpeg("a.mov", kFrames);
  }
}

TEST_F(Movie, TrimmedByAnEditListStartsAtTheCut) {
  Ffmpeg("-i %d.png -pix_fmt yuv420p whole.mp4");
  Ffmpeg("-ss 0.2 -i whole.mp4 -c copy cut.mp4");
  ExpectSameAsFfmpeg("cut.mp4", kFrames - 5);
}

TEST_F(Movie, KeepsWhitesAboveTheLegalRange) {
  Ffmpeg("-i 0.png -vf format=yuv444p,lutyuv=y=250:u=128:v=128 -c:v ffv1 a.mkv");
  EXPECT_NEAR(OpenPlate(folder_ / "a.mkv")->Read(0).values[0], (250 - 16) / 219.0, 1e-4);
}

TEST_F(Movie, ThatIsCutShortOrForeignIsNamed) {
  Ffmpeg("-i %d.png -c:v prores -movflags faststart a.mov");
  std::filesystem::resize_file(folder_ / "a.mov",
                               std::filesystem::file_size(folder_ / "a.mov") / 2);
  EXPECT_THAT([&] { OpenPlate(folder_ / "a.mov"); }, FailsWith("a.mov", "cut short at frame 1"));
  for (const char* name : {"notes.mp4", "notes.txt"}) {
    WriteFile(folder_ / name, std::string(5000, 'a'));
    EXPECT_THAT([&] { OpenPlate(folder_ / name); }, FailsWith(name, "cannot read the movie"));
  }
}

TEST_F(Movie, ThatIsCutShortIsNamedInEveryContainer) {
  for (const std::string name : {"a.ts", "a.m2ts", "a.mkv", "a.avi", "a.mxf"}) {
    Ffmpeg("-i %d.png -c:v mpeg2video -q:v 1 -g 4 " + name);
    EXPECT_EQ(OpenPlate(folder_ / name)->info().frames.size(), kFrames) << name;
    const auto size = std::filesystem::file_size(folder_ / name);
    std::filesystem::resize_file(folder_ / name, size * 3 / 4 | 1);
    EXPECT_THAT([&] { OpenPlate(folder_ / name); }, FailsWith(name, "cut short at frame"));
  }
}

TEST_F(Movie, IsWrittenAsFfprobeExpects) {
  const PlateInfo info = {{63, 47}, {1001, 1005}, 2, 24000 / 1001.0};
  for (const auto& [name, codec] : {std::pair{"a.mov", "prores"}, {"a.mp4", "h264"}}) {
    WriteMovie(folder_ / name, info, [&](int frame) { return TestPicture(info.size, frame); });
    EXPECT_EQ(
        RunTool(fmt::format("ffprobe -count_frames -of csv=p=0 -show_entries stream=codec_name,"
                            "width,height,sample_aspect_ratio,avg_frame_rate,nb_read_frames {}",
                            name),
                folder_.path()),
        fmt::format("{},64,48,2:1,24000/1001,5\n", codec));
    const auto plate = OpenPlate(folder_ / name);
    EXPECT_EQ(plate->info().pixel_aspect, 2);
    EXPECT_LT(LargestDifference(plate->Read(4, {4, 4, 50, 36}),
                                Crop(TestPicture(info.size, 1005), {4, 4, 50, 36})),
              0.1);
  }
}

}  // namespace
}  // namespace rotofold
