#include "lift/csv.h"

#include <gtest/gtest.h>

#include "base/file.h"
#include "scenes/generate.h"
#include "support/errors.h"
#include "support/files.h"

namespace rotofold::lift {
namespace {

class Csv : public testing::Test {
 protected:
  std::filesystem::path File(std::string_view text) const {
    WriteFile(folder_ / "in.csv", text, Durability::kSurvivesKill);
    return folder_ / "in.csv";
  }

  ScratchFolder folder_;
};

TEST_F(Csv, ReadsWhatSpreadsheetsSave) {
  Tracks expected({-1, 1001}, {3, 7});
  expected.Set(0, 0, {1234.5, -2.25});
  expected.Set(1, 0, {3, 4});
  expected.Set(1, 1, {0.125, 60});
  for (const char* text : {
           "frame,point,x,y\n-1,3,1234.5,-2.25\n1001,3,3,4\n1001,7,0.125,60\n",
           "\xef\xbb\xbf"
           "Frame, Point "
           ",X,Y\r\n1001,7,1.25E-1,+60\r\n\r\n,,,\r\n-1.0,3,1234.5,-2.25\r\n1001,3,3,4",
           "Shot 12\r\rframe;point;x;y\r-1;3;1.234,5;-2,25\r1.001;3;3;4\r1.001;7;0,125;60\r",
           "frame,point,x,y\n-1,3,\"1,234.5\",-2.25\n\"1,001\",3,3,4\n1001,7,0.125,60\n",
           "frame,point,x,y\n-1,3,\"1234,5\",\"-2,25\"\n1001,3,3,4\n1001,7,\"0,125\",60\n",
           "note\ty\tx\tpoint\tframe\n\"a\nb\"\t-2.25\t1234.5\t3\t-1\n\t4\t3\t3\t1001\n\t60\t."
           "125\t7\t1001\n",
           "frame  point x y\n-1 3  1234.5 -2.25\n# late\n1001 3 3 4\n1001 7 0.125 60\n-1 7 NaN "
           "NA\n",
       }) {
    EXPECT_EQ(ReadTracks(File(text)), expected) << text;
  }
}

TEST_F(Csv, ReadsExcelsUnicodeText) {
  const std::u16string_view text = u"\uFEFFframe\tpoint\tx\ty\r\n7\t0\t1,5\t\u22122\r\n";
  const Tracks tracks =
      ReadTracks(File({reinterpret_cast<const char*>(text.data()), 2 * text.size()}));
  EXPECT_EQ(tracks.At(0, 0), (Vec2{1.5, -2}));
}

TEST_F(Csv, NamesTheLineAndTheCause) {
  for (const auto& [rows, cause] : std::vector<std::pair<std::string, std::string>>{
           {"0,0,1,2\n0,1,1,2\n0,0,3,4\n",
            "line 4: duplicate row for frame 0, point 0, which line 2"},
           {"0,0,1,two\n", "line 2: y is \"two\", which is not a number"},
           {"0,0,1,inf\n", "line 2: y is \"inf\", which is too large"},
           {"0,0,1,\n", "line 2: only one of x and y"},
           {"0,0,1,5,2,5\n", "line 2: 6 cells, where the header has 4"},
           {"0.5,0,1,2\n", "line 2: the frame is 0.5"},
           {"0,,1,2\n", "line 2: the point is missing"},
           {"0,0,\"1,234\",1.234\n", "could be the decimal mark"},
           {"", "no rows"},
       }) {
    const auto path = File("frame,point,x,y\n" + rows);
    EXPECT_THAT([&] { ReadTracks(path); }, FailsWith("in.csv", cause));
  }
  EXPECT_THAT([&] { ReadTracks(File("frame,point,x\n0,0,1\n")); }, FailsWith("no column named y"));
  EXPECT_THAT([&] { ReadTracks(File("0,0,1,2\n")); }, FailsWith("no header"));
}

TEST_F(Csv, RefusesASparseGridThatWouldFillMemory) {
  std::string text = "frame,point,x,y\n";
  for (int i = 0; i < 5000; ++i) text += fmt::format("{0},{0},1,2\n", i);
  EXPECT_THAT([&] { ReadTracks(File(text)); }, FailsWith("5000 frames of 5000 points", "limit"));
}

TEST_F(Csv, ReadsBackWhatItWrites) {
  const Scene scene = GenerateScene({.frames = 6, .points = 9, .missing = 0.1});
  EXPECT_EQ(ReadTracks(File(ToCsv(scene.tracks))), scene.tracks);
  Shapes shapes = ReadShapes(File(ToCsv(scene.truth)));
  AddScaled(shapes.positions, -1, scene.truth.positions);
  EXPECT_LT(SquaredNorm(shapes.positions), 1e-14 * SquaredNorm(scene.truth.positions));
}

TEST_F(Csv, OneShapeNeedsNoFrameButEveryPoint) {
  const Shapes shapes = ReadShapes(File("point,x,y,z\n4,1,2,3\n2,4,5,6\n"));
  EXPECT_EQ(shapes.points, (std::vector{2, 4}));
  EXPECT_EQ(PointOf(shapes[0], 1), (Vec3{1, 2, 3}));
  EXPECT_THAT([&] { ReadShapes(File("frame,point,x,y,z\n0,0,1,2,3\n1,1,1,2,3\n")); },
              FailsWith("frame 0 has no row for point 1"));
}

TEST_F(Csv, ReadsALens) {
  const Lens lens = ReadLens(File("fx;fy;cx;cy\n500;250;320,5;240\n"));
  EXPECT_EQ(lens.ToPixel(lens.Project({100, 100, 500})), (Vec2{370.5, 265}));
  EXPECT_THAT([&] { ReadLens(File("fx,fy,cx,cy\n0,1,2,3\n")); }, FailsWith("above 0"));
}

}  // namespace
}  // namespace rotofold::lift
