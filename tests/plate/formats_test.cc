#include <sys/resource.h>

#include <csignal>
#include <cstdlib>

#include "base/file.h"
#include "pictures.h"
#include "plate/image_file.h"
#include "plate/plate.h"
#include "support/errors.h"
#include "support/files.h"

namespace rotofold {
namespace {

constexpr Size kSize = {90, 70};

float SrgbToLinear(float v) {
  return v <= 0.04045f ? v / 12.92f : std::pow((v + 0.055f) / 1.055f, 2.4f);
}

Image Mapped(Image image, float (*curve)(float)) {
  for (float& value : image.values) value = curve(value);
  return image;
}

class Formats : public testing::Test {
 protected:
  void SetUp() override { unsetenv("OCIO"); }

  ScratchFolder folder_;
  Image picture_ = TestPicture(kSize);
};

// Its files come from a program that is not ours.
class ForeignFormats : public Formats {
 protected:
  void SetUp() override {
    if (!IsInstalled("oiiotool")) GTEST_SKIP() << "oiiotool is not installed";
    Formats::SetUp();
    WriteImage(folder_ / "in.png", picture_);
  }
  void Oiiotool(const std::string& arguments) { RunTool("oiiotool " + arguments, folder_.path()); }
};

TEST_F(Formats, RoundTripWithTheirPixelAspectAndReadInParts) {
  for (const auto& [name, tolerance] : {std::pair{"a.png", 0.0},
                                        {"a.jpg", 0.05},
                                        {"a.exr", 5e-4},
                                        {"a.tif", 1e-6},
                                        {"a.dpx", 1e-3}}) {
    WriteImage(folder_ / name, picture_, {.pixel_aspect = 2});
    const auto plate = OpenPlate(folder_ / name);
    EXPECT_EQ(plate->info().pixel_aspect, 2) << name;
    const Image whole = plate->Read(0, Encoding::kDecoded);
    EXPECT_LE(LargestDifference(whole, picture_), tolerance) << name;
    for (const PixelRect region : {PixelRect{0, 0, 1, 1},
                                   {33, 17, 15, 31},
                                   {16, 32, 32, 16},
                                   {47, 49, 43, 21},
                                   {89, 69, 1, 1}}) {
      EXPECT_EQ(plate->Read(0, region, Encoding::kDecoded), Crop(whole, region)) << name;
    }
  }
}

TEST_F(Formats, ADiskThatFillsOnTheLastBytesIsAnError) {
  std::signal(SIGXFSZ, SIG_IGN);
  rlimit unlimited{};
  getrlimit(RLIMIT_FSIZE, &unlimited);
  for (const char* name : {"a.png", "a.jpg", "a.exr", "a.tif", "a.dpx", "a.tga", "a.bmp", "a.hdr",
                           "a.ppm", "a.webp"}) {
    WriteImage(folder_ / name, picture_);
    EXPECT_LE(LargestDifference(ReadImage(folder_ / name), picture_), 0.2) << name;
    const std::string whole = Contents(folder_ / name);
    const rlimit small{whole.size() - 10, unlimited.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
    const auto write = [&] { WriteImage(folder_ / name, picture_); };
    const bool failed = testing::Matches(FailsWith(name, "cannot write"))(write);
    setrlimit(RLIMIT_FSIZE, &unlimited);
    EXPECT_TRUE(failed && Contents(folder_ / name) == whole) << name;
  }
}

TEST_F(Formats, SixteenBitGreyKeepsItsDepth) {
  Image grey(kSize, 1, 0.123456f);
  WriteImage(folder_ / "a.png", grey, {.bits = 16});
  EXPECT_LT(LargestDifference(ReadImage(folder_ / "a.png"), Image(kSize, 3, 0.123456f)), 1e-5);
}

TEST_F(Formats, AlphaLeavesColourAloneAndServesAsAMatte) {
  const Image rgba = TestPicture(kSize, 0, 4);
  for (const char* name : {"a.png", "a.exr"}) {
    WriteImage(folder_ / name, rgba);
    const auto plate = OpenPlate(folder_ / name);
    EXPECT_LT(LargestDifference(plate->Read(0, Encoding::kDecoded), picture_), 5e-4);
    EXPECT_NEAR(*plate->Read(0, Encoding::kMatte).Pixel(9, 7), rgba.Pixel(9, 7)[3], 5e-4);
  }
  const Image grey = TestPicture(kSize, 0, 1);
  WriteImage(folder_ / "grey.png", grey);
  EXPECT_EQ(OpenPlate(folder_ / "grey.png")->Read(0, Encoding::kMatte), grey);
}

TEST_F(Formats, LinearLooksLikeSrgbAndIsFiniteButNotClipped) {
  Image linear = Mapped(picture_, SrgbToLinear);
  std::ranges::copy(std::array{NAN, INFINITY, -INFINITY, 4.0f, 8.0f, -0.5f}, linear.values.begin());
  WriteImage(folder_ / "a.exr", linear);
  const auto plate = OpenPlate(folder_ / "a.exr");
  EXPECT_EQ(plate->Read(0, Encoding::kDecoded).values[4], 8);
  const Image display = plate->Read(0);
  const PixelRect clean = {0, 1, kSize.width, kSize.height - 1};
  EXPECT_LT(LargestDifference(Crop(display, clean), Crop(picture_, clean)), 3e-4);
  EXPECT_TRUE(std::ranges::all_of(display.values, [](float v) { return std::isfinite(v); }));
  EXPECT_NEAR(SrgbToLinear(display.values[3]), 4, 1e-4);
  EXPECT_NEAR(SrgbToLinear(display.values[4]), 8, 1e-4);
  EXPECT_LT(display.values[5], 0);
}

float SrgbToCineon(float v) {
  const float black = std::pow(10.0f, (95 - 685) / 300.0f);
  return (685 + 300 * std::log10(SrgbToLinear(v) * (1 - black) + black)) / 1023;
}

TEST_F(ForeignFormats, LogDpxLooksLikeSrgb) {
  WriteImage(folder_ / "log.png", Mapped(picture_, SrgbToCineon), {.bits = 16});
  Oiiotool("log.png --attrib oiio:ColorSpace KodakLog -d uint10 -o log.dpx");
  EXPECT_LT(LargestDifference(OpenPlate(folder_ / "log.dpx")->Read(0), picture_), 1.0 / 255);
  EXPECT_LT(LargestDifference(OpenPlate(folder_ / "log.png", "Cineon")->Read(0), picture_), 2e-4);
}

TEST_F(Formats, CameraSpacesPutMiddleGreyInOnePlace) {
  // Each maker's published code for an 18% card.
  for (const auto& [space, code] : {std::pair{"linear", 0.18f},
                                    {"ACEScg", 0.18f},
                                    {"ACES2065-1", 0.18f},
                                    {"ACEScct", 0.4136f},
                                    {"LogC3", 0.391f},
                                    {"S-Log3", 420 / 1023.0f},
                                    {"Log3G10", 1 / 3.0f},
                                    {"V-Log", 433 / 1023.0f},
                                    {"sRGB", 0.4614f}}) {
    WriteImage(folder_ / "a.png", Image({2, 2}, 3, code), {.bits = 16});
    EXPECT_NEAR(OpenPlate(folder_ / "a.png", space)->Read(0).values[1], 0.4614, 2e-3) << space;
  }
  EXPECT_THAT([&] { OpenPlate(folder_ / "a.png", "Kodachrome"); },
              FailsWith("Kodachrome", "LogC3"));
}

TEST_F(Formats, HonourTheStudiosConfig) {
  WriteFile(folder_ / "config.ocio", R"(ocio_profile_version: 2
roles: {default: light, scene_linear: light}
file_rules:
  - !<Rule> {name: scans, colorspace: root, pattern: "*scan*", extension: png}
  - !<Rule> {name: Default, colorspace: light}
displays: {monitor: [!<View> {name: look, colorspace: half}]}
colorspaces:
  - !<ColorSpace> {name: light}
  - !<ColorSpace> {name: root, to_scene_reference: !<ExponentTransform> {value: [2, 2, 2, 1]}}
  - !<ColorSpace> {name: half, from_scene_reference: !<CDLTransform> {slope: [0.5, 0.5, 0.5]}}
)");
  for (const char* name : {"scan.png", "other.png"})
    WriteImage(folder_ / name, Image(kSize, 3, 0.6f));
  setenv("OCIO", (folder_ / "config.ocio").c_str(), 1);
  const auto scan = OpenPlate(folder_ / "scan.png");
  EXPECT_NEAR(SrgbToLinear(scan->Read(0).values[0]), 0.36, 1e-4);
  EXPECT_NEAR(scan->Read(0, Encoding::kMonitor).values[0], 0.18, 1e-4);
  EXPECT_FLOAT_EQ(OpenPlate(folder_ / "other.png")->Read(0, Encoding::kMonitor).values[0], 0.6f);
  setenv("OCIO", (folder_ / "gone.ocio").c_str(), 1);
  EXPECT_THAT([&] { OpenPlate(folder_ / "scan.png"); }, FailsWith("$OCIO", "gone.ocio"));
  unsetenv("OCIO");
}

TEST_F(ForeignFormats, DataWindowsRegisterExactly) {
  // The display window starts at the picture's (10, 5), and reaches 20 past its right edge.
  Oiiotool(
      "in.png --origin -7+2 --fullsize 100x40+3+7 -d float -o rows.exr "
      "--tile 16 16 -o tiles.exr");
  Image expected({100, 40}, 3);
  for (int y = 0; y < 40; ++y) std::copy_n(picture_.Pixel(10, y + 5), 80 * 3, expected.Pixel(0, y));
  for (const char* name : {"rows.exr", "tiles.exr"}) {
    const auto plate = OpenPlate(folder_ / name);
    const Image whole = plate->Read(0, Encoding::kDecoded);
    EXPECT_LT(LargestDifference(whole, expected), 1e-6) << name;
    for (const PixelRect region : {PixelRect{70, 13, 20, 19}, {85, 0, 10, 10}}) {
      EXPECT_EQ(plate->Read(0, region, Encoding::kDecoded), Crop(whole, region)) << name;
    }
  }
}

TEST_F(ForeignFormats, ChannelsAreFoundByName) {
  Oiiotool("in.png --ch depth.Z=9,B,A=1,G,R -d float -o many.exr --ch Y=R -o grey.exr");
  EXPECT_LT(LargestDifference(ReadImage(folder_ / "many.exr"), picture_), 1e-6);
  EXPECT_NEAR(ReadImage(folder_ / "grey.exr").Pixel(5, 5)[2], picture_.Pixel(5, 5)[0], 1e-6);
}

TEST_F(ForeignFormats, ThePictureIsFoundAmongThePartsOfAnExr) {
  Oiiotool("in.png --ch Z=9 --attrib name depth in.png --siappend -d float -o parts.exr");
  EXPECT_LT(LargestDifference(ReadImage(folder_ / "parts.exr"), picture_), 1e-6);
}

TEST_F(ForeignFormats, AnAbsurdDataWindowIsRefused) {
  Oiiotool("in.png --origin +1000000+0 --fullsize 90x70+0+0 -o far.exr");
  EXPECT_THAT([&] { ReadImage(folder_ / "far.exr"); }, FailsWith("far.exr", "data window"));
}

TEST_F(ForeignFormats, AJpegIsReadAsStoredLikeOpenImageIo) {
  Oiiotool("in.png --orientation 6 -o turned.jpg");
  Oiiotool("turned.jpg -o read.png");
  EXPECT_LT(LargestDifference(ReadImage(folder_ / "turned.jpg"), ReadImage(folder_ / "read.png")),
            0.02);
}

TEST_F(ForeignFormats, InterlacedAndMisnamedFilesRead) {
  if (!IsInstalled("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
  RunTool("ffmpeg -i in.png -flags +ildct laced.png", folder_.path());
  std::filesystem::rename(folder_ / "laced.png", folder_ / "laced.jpg");
  const PixelRect region = {3, 9, 40, 41};
  EXPECT_EQ(OpenPlate(folder_ / "laced.jpg")->Read(0, region), Crop(picture_, region));
}

}  // namespace
}  // namespace rotofold
