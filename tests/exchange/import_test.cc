#include "exchange/import.h"

#include <fstream>

#include <gtest/gtest.h>
#include <simdjson.h>

#include "project/evaluate.h"
#include "support/errors.h"
#include "support/files.h"

namespace rotofold {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr Size kSize = {200, 100};

MATCHER_P2(IsAt, x, y, "") {
  *result_listener << "is at " << arg.x << ", " << arg.y;
  return Length(arg - Vec2{1.0 * x, 1.0 * y}) < 1e-3;
}

Imported Import(const std::string& text, ImportFormat format = ImportFormat::kNuke,
                const ImportOptions& options = {kSize}) {
  return ImportSplines(text, format, "in", options);
}

std::string Node(std::string_view children) {
  return fmt::format(
      "Roto {{\n curves {{{{{{v x3f99999a}} {{f 0}} {{n {{layer Root {{f 0}} {{t 100 50}} {{a}}\n"
      "{}}}}}}}}}\n name Roto1\n}}\n",
      children);
}

// A B-spline, whose points need no handles.
std::string Dots(std::string_view points, std::string_view attributes = "",
                 std::string_view name = "Dot") {
  return fmt::format("{{curvegroup {} 512 bspline {{{{cc {{f 8192}} {}}} idem}} {{t}} {{a {}}}}}",
                     name, points, attributes);
}

Vec2 FirstPoint(const Project& project, double frame, int shape = 0) {
  return WorldOutline(project, project.shapes[shape], frame).controls[0];
}

TEST(NukeImport, FlipsAndReordersHandlesAndFeather) {
  const Project project = Import(Node(R"({curvegroup "a \{b\}" 1536 bezier
      {{cc {f 8192} {px 7 {-1 2} {x41200000 20} {3}}}
       {cc {f 8192} {px 7 {-1 2} {0 5} {4 1}}}} {tx 7 10 20} {a fx 3 fy 3 ff 2 ft 3 inv 1}})"))
                              .project;
  const Shape& shape = project.shapes.at(0);
  EXPECT_EQ(shape.name, "a {b}");
  ASSERT_EQ(shape.keys.size(), 1);
  EXPECT_EQ(shape.keys[0].frame, 7);
  EXPECT_THAT(shape.keys[0].value.controls, ElementsAre(IsAt(10, 80), IsAt(9, 78), IsAt(13, 80)));
  EXPECT_THAT(shape.keys[0].value.feather, ElementsAre(IsAt(0, -5), IsAt(0, -5), IsAt(1, -6)));
  EXPECT_EQ(shape.feather.constant, 3);
  EXPECT_EQ(shape.falloff, (Falloff{FalloffProfile::kSmooth, 2}));
  EXPECT_TRUE(shape.invert && shape.locked && shape.topology.closed);
}

TEST(NukeImport, DefaultKeysGiveThePublishedInBetweens) {
  const Project project = Import(Node(Dots("{px {1 50 100} {{0 {20 -} {100 0 1 0 1}}}}"))).project;
  EXPECT_EQ(project.shapes[0].keys.size(), 3);
  EXPECT_THAT(FirstPoint(project, 25), IsAt(4.3055, 100));
  EXPECT_THAT(FirstPoint(project, 75), IsAt(54.4697, 100));
}

TEST(NukeImport, KeysOnSinglePointsInterpolateAsAtHome) {
  const std::string text =
      Node(Dots("{p {{{1 0} {50 20} {100 100}} {{10 0 0 1 0 1 258} {30 40 0 1 0 1 257} {60 0}}}}"));
  const Imported imported = Import(text);
  EXPECT_THAT(FirstPoint(imported.project, 25), IsAt(4.3055, 70));
  EXPECT_THAT(FirstPoint(imported.project, 75), IsAt(54.4697, 100));
  EXPECT_NEAR(FirstPoint(imported.project, 59).y, 60, 1e-9);
  EXPECT_THAT(imported.notes, ElementsAre(HasSubstr("in-betweens became keys")));
  const Imported sparse = Import(text, ImportFormat::kNuke, {kSize, {}, 0, false});
  EXPECT_EQ(sparse.project.shapes[0].keys.size(), 6);
}

TEST(NukeImport, ExpandsRepeatsAndWrappers) {
  const Imported imported =
      Import(Node(Dots("{px {1 5 9} {{{x 2 {3 -}} 7} {=\"a {b}\" {{f 36864} {{4 -}}}}}}", "", "A") +
                  Dots("{p {{r {{{1 2 -} 3} {{4 8 -} 1}}} {{1 6} {4}}}}", "", "B") +
                  "{cubiccurve Brush1 512 catmullrom {cc {f 2080} {px 1 {1 2 1}}} {t} {a}}"));
  const Project& project = imported.project;
  ASSERT_EQ(project.shapes.size(), 2);
  EXPECT_EQ(project.shapes[1].name, "A");  // Nuke lists the topmost first.
  EXPECT_THAT(FirstPoint(project, 5, 1), IsAt(3, 96));
  EXPECT_THAT(FirstPoint(project, 9, 1), IsAt(7, 96));
  EXPECT_THAT(FirstPoint(project, 3), IsAt(2, 94));
  EXPECT_THAT(FirstPoint(project, 4), IsAt(8, 94));
  EXPECT_THAT(imported.notes, ElementsAre(testing::MatchesRegex("expressions .*: Roto1/A"),
                                          "paint strokes are left out: Roto1/Brush1"));
}

TEST(NukeImport, ShapesMoveWithTheirLayersBetweenKeys) {
  // A quarter turn anticlockwise about (10, 10), inside a layer with a perspective matrix.
  const Project project =
      Import(Node("{layer Outer {f 512} {t 0 0 0 0 0 0 0 0 0 1 1 1 0 0 0 0 0 0 0 "
                  "1 0 0 6  0 1 0 0  0 0 1 0  0 0.05 0 1} {a}"
                  "{layer Inner {f 512} {tx {0 10} 10 10 0 0 0 0 0 0 {0 180}} {a}" +
                  Dots("{px 0 {20 10}}") + "}}"))
          .project;
  EXPECT_THAT(FirstPoint(project, 5), IsAt((10 + 6) / 2.0, 100 - 20 / 2.0));
  EXPECT_EQ(project.frames, (FrameRange{0, 10}));
}

TEST(NukeImport, ReadsLifetimesBlendModesAndStrokes) {
  const auto shape = [](const char* attributes) {
    return Import(Node(Dots("{px 1 {}}", attributes))).project.shapes[0];
  };
  const auto life = [&](const char* attributes) { return Lifetime(shape(attributes), {0, 99}); };
  EXPECT_EQ(life("ltn 5 ltm 9"), (FrameRange{0, 99}));
  EXPECT_EQ(life("ltt 1 ltn 5 ltm 9"), (FrameRange{0, 9}));
  EXPECT_EQ(life("ltt 2 ltn 5"), (FrameRange{5, 5}));
  EXPECT_EQ(life("ltt 3 ltn 5 ltm 9"), (FrameRange{5, 99}));
  EXPECT_EQ(life("ltt 4 ltn 5 ltm 9"), (FrameRange{5, 9}));
  EXPECT_EQ(shape("bm 12").blend, BlendMode::kSubtract);
  EXPECT_EQ(shape("a 0").blend, BlendMode::kSubtract);
  EXPECT_EQ(shape("bm 2 a 0.25").opacity.constant, 0.75);
  EXPECT_EQ(shape("vis {{1 1} {5 0 0 1 0 1 257} {9 1}}").opacity.At(7), 0);
  const Shape stroke = Import(Node("{curvegroup S 1049088 bezier {{cc {f 1056800} "
                                   "{px 1 {} {{a osw 0.5} 1 2} {}}} idem} {t} {a osw 6}}"))
                           .project.shapes[0];
  EXPECT_FALSE(stroke.topology.closed);
  EXPECT_EQ(stroke.width.constant, 6);
  EXPECT_THAT(stroke.keys[0].value.widths, ElementsAre(0.5));
}

TEST(NukeImport, ReadsTheFormOfNuke6) {
  const Imported imported = Import(R"(Roto { curves {AnimTree: "" { Version: 1.2 Flag: 0 RootNode: 1
    Node: { NodeName: "Root" { Flag: 512 NodeType: 1
      Transform: 0 0 S 0 5 S 0 0 S 0 0 S 0 1 S 0 1 S 0 0 S 0 100 S 0 50 NumOfAttributes: 0 }
      NumOfChildren: 1
      Node: { NodeName: "B" { Flag: 576 NodeType: 3 CurveGroup: "" {
        Transform: 0 0 S 0 0 S 0 0 S 0 0 S 0 1 S 0 1 S 0 0 S 0 0 S 0 0 Flag: 0 NumOfCubicCurves: 1
        CubicCurve: "" { Type: 2 Flag: 8192 Dim: 2 NumOfPoints: 1
          0 S 2 1 10 11 2.0e+001 99
          L 0 4096 0.5 2 0 0 "x" 1 2 "" 1 0 0 1 0 1 258 0 "" 11 40 0 1 0 1 258 0 99 0 }
        NumOfAttributes: 1 "opc" S 0 0.5 } } NumOfChildren: 0 } } }} })");
  EXPECT_THAT(FirstPoint(imported.project, 6), IsAt(20, 80));
  EXPECT_EQ(imported.project.shapes[0].opacity.constant, 0.5);
  EXPECT_THAT(imported.notes, ElementsAre(HasSubstr("expressions")));
}

TEST(NukeImport, SkipsOtherNodesWhateverTheyHold) {
  using namespace std::string_literals;
  const std::string dot = Node(Dots("{px 1 {1 2}}", "", "caf\xE9"));
  const Project project =
      Import(
          "\xEF\xBB\xBF#! nuke {\r\nRoot {\r\n format \"640 480 0 0 640 480 2 x\"\r\n}\r\n"
          "Text {\n message \"\\{ \xFF\0 { \\\" [exit]\"\n label {it's \"odd}\n}\n"s +
              "SplineWarp3" + dot.substr(4) + "StickyNote { label {" + dot + "}}\n" + dot,
          ImportFormat::kNuke, {})
          .project;
  ASSERT_EQ(project.shapes.size(), 1);
  EXPECT_EQ(project.shapes[0].name, "caf\uFFFD");
  EXPECT_THAT(FirstPoint(project, 1), IsAt(1, 478));
  EXPECT_EQ(project.pixel_aspect, 2);
}

TEST(NukeImport, TakesTheNoBreakSpacesOfAWebPageForSpaces) {
  const Imported imported =
      Import(Node("\u00A0" + Dots("{px\u00A01 {3\u00A0\u00A04}}", "bm\u00A012")));
  EXPECT_THAT(FirstPoint(imported.project, 1), IsAt(3, 96));
  EXPECT_EQ(imported.project.shapes[0].blend, BlendMode::kSubtract);
  EXPECT_TRUE(imported.notes.empty());
}

TEST(NukeImport, FitsKeysToTheFootage) {
  const Imported imported =
      Import(Node(Dots("{px {1 11} {{0 100}}}")), ImportFormat::kNuke, {kSize, {{2, 5}}, -1});
  EXPECT_EQ(KeySpan(imported.project), (FrameRange{2, 5}));
  EXPECT_THAT(FirstPoint(imported.project, 3), IsAt(30, 100));
  EXPECT_THAT(imported.notes, Contains(HasSubstr("outside the footage")));
}

TEST(NukeImport, KeysOutsideTheFootageStillShapeTheInBetweens) {
  const std::string text = Node(Dots("{px {1 50 100} {{0 20 100}}}"));
  const Project project = Import(text, ImportFormat::kNuke, {kSize, {{20, 80}}}).project;
  EXPECT_THAT(FirstPoint(project, 25), IsAt(4.3055, 100));
  EXPECT_THAT(FirstPoint(project, 75), IsAt(54.4697, 100));
  const Imported sparse = Import(text, ImportFormat::kNuke, {kSize, {{20, 80}}, 0, false});
  EXPECT_EQ(sparse.project.shapes[0].keys.size(), 3);
}

TEST(NukeImport, SaysWhenTheFootageIsNotTheSizeThatWasDrawnOn) {
  EXPECT_THAT(Import(Node(Dots("{px 1 {1 2}}")), ImportFormat::kNuke, {Size{100, 50}}).notes,
              ElementsAre(HasSubstr("100x50, but Roto1 seems drawn on 200x100")));
}

TEST(NukeImport, SaysThatANodeIsOnlySometimesDisabled) {
  for (const char* knob : {" disable {{curve x1 0 x9 1}}\n", " useLifetime true\n"}) {
    std::string text = Node(Dots("{px 1 {1 2}}"));
    text.insert(text.find(" name"), knob);
    EXPECT_THAT(Import(text).notes, ElementsAre(HasSubstr("on every frame: Roto1")));
  }
}

TEST(NukeImport, NamesTheLineAndCauseOfEachFault) {
  const auto fails = [](const std::string& text, const char* message) {
    EXPECT_THAT([&] { Import(text); }, FailsWith("in: line ", message));
  };
  fails("hello\nworld", "2: the text ends without a Roto");
  fails(Node(Dots("{px 1 {1 oops}}")), "3: expected a number, not \"oops\"");
  fails(Node(Dots("{px 1 {x7fc00000}}")), "expected a number");
  fails(Node(Dots("{px {1 2 3} {{1 2}}}")), "2 values for 3 key times");
  fails(Node(Dots("{p {{r {{{1 2} 2000000000}}}}}")), "too many keys");
  fails(Node(Dots("{p {{{1 2} {9000000 3}}}}")), "frames apart");
  const std::string whole = Node(Dots("{px {1 2} {{3 4} 5}}"));
  for (size_t size = 0; size + 2 < whole.size(); ++size) fails(whole.substr(0, size), "");
}

constexpr const char* kSilhouette = R"xml(<!-- shapes -->
<Silhouette width="200" height="100" pixelAspect="2" workRangeStart="1001" workRangeEnd="1020"
            sessionStartFrame="1001">
 <Layer type="Layer" label="L"><Properties>
  <Property id="transform.matrix">
   <Key frame="0" interp="linear">(1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1)</Key>
   <Key frame="10" interp="linear">(1,0,0,0, 0,1,0,0, 0,0,1,0, 0.4,0.2,0,1)</Key></Property>
  <Property id="transform.position" constant="True"><Value/></Property>
  <Property id="objects">
   <Object type="Shape" label="S &amp; T" shape_type="Bezier" locked="True"><Properties>
    <Property id="mode"><Value>Inside</Value></Property>
    <Property id="strokeWidth"><Value>0.03</Value></Property>
    <Property id="opacity"><Key frame="1" interp="hold">0</Key><Key frame="2" interp="hold">50</Key>
     <Key frame="7" interp="hold">0</Key></Property>
    <Property id="path">
     <Key frame="0" interp="linear"><Path closed="False" type="Bezier">
      <Point>(0,0),(-0.2,0),(0,0.1)</Point></Path></Key>
     <Key frame="2.5" interp="linear"><Path closed="False" type="Bezier">
      <Point>(0,0.25),(-0.2,0.25),(0,0.35)</Point></Path></Key></Property>
   </Properties></Object></Property></Properties></Layer>
</Silhouette>)xml";

TEST(SilhouetteImport, ReadsUnitsTimesLayersAndLifetimes) {
  const Project project = Import(kSilhouette, ImportFormat::kSilhouette, {}).project;
  const Shape& shape = project.shapes.at(0);
  EXPECT_EQ(project.frames, (FrameRange{1001, 1020}));
  EXPECT_EQ(shape.name, "S & T");
  EXPECT_THAT(shape.keys[0].value.controls,
              ElementsAre(IsAt(100, 50), IsAt(90, 50), IsAt(100, 60)));
  EXPECT_THAT(FirstPoint(project, 1003), IsAt(100 + 4, 50 + 20 + 4));
  EXPECT_THAT(FirstPoint(project, 1011), IsAt(100 + 20, 50 + 25 + 20));
  EXPECT_EQ(Lifetime(shape, *project.frames), (FrameRange{1003, 1007}));
  EXPECT_EQ(shape.opacity, Animated<double>{0.5});
  EXPECT_EQ(shape.blend, BlendMode::kIntersect);
  EXPECT_DOUBLE_EQ(shape.width.constant, 3);
  EXPECT_TRUE(shape.locked && !shape.topology.closed);
}

TEST(SilhouetteImport, SaysWhenTheSessionAndTheFootageStartApart) {
  const auto notes = [](int offset) {
    return Import(kSilhouette, ImportFormat::kSilhouette, {kSize, {{1000, 1030}}, offset}).notes;
  };
  EXPECT_THAT(notes(0), Contains(HasSubstr("starts on frame 1001, but the footage on 1000")));
  EXPECT_THAT(notes(-1), testing::Not(Contains(HasSubstr("starts on frame"))));
}

TEST(SilhouetteImport, SaysThatAnAnimatedInversionKeepsItsFirstKey) {
  std::string text = kSilhouette;
  text.insert(
      text.find(R"(<Property id="strokeWidth">)"),
      R"(<Property id="invert"><Key frame="1">false</Key><Key frame="5">true</Key></Property>)");
  const Imported imported = Import(text, ImportFormat::kSilhouette);
  EXPECT_FALSE(imported.project.shapes.at(0).invert);
  EXPECT_THAT(imported.notes, Contains(HasSubstr("animated inversion")));
}

TEST(SilhouetteImport, AppliesRotationAndCornerPins) {
  const auto moved = [](const char* id, const char* value) {
    const std::string text = fmt::format(
        R"(<Silhouette><Layer><Properties><Property id="{}"><Value>{}</Value></Property>
        <Property id="objects"><Object type="Shape"><Properties><Property id="path"><Key>
        <Path type="Bspline"><Point>(1,0.5)</Point></Path></Key></Property></Properties></Object>
        </Property></Properties></Layer></Silhouette>)",
        id, value);
    return FirstPoint(Import(text, ImportFormat::kSilhouette).project, 0);
  };
  EXPECT_THAT(moved("transform.rotate", "90"), IsAt(50, 150));
  EXPECT_THAT(moved("transform.pin_lr", "(0.9,0.8)"), IsAt(180, 80));
}

TEST(SilhouetteImport, NamesTheLineAndCauseOfEachFault) {
  std::string text = kSilhouette;
  const auto read = [&] { Import(text, ImportFormat::kSilhouette); };
  text.insert(text.rfind("</Path>"), "<Point>(1,1)</Point>");
  EXPECT_THAT(read, FailsWith("in: line 18: this key has 2 points, but the first has 1"));
  text.resize(text.find("0.4,0.2"));
  EXPECT_THAT(read, FailsWith("in: line 7: malformed XML"));
  text = "<svg/>";
  EXPECT_THAT(read, FailsWith("in: line 1: expected <Silhouette>"));
}

TEST(ShakeImport, ReadsOutlineAndEdge) {
  const std::string text =
      "shake_shape_data 4.0\r\nnum_shapes 1\r\nshape_name left arm\r\nparent_name\r\nclosed 0\r\n"
      "num_vertices 1\r\nnum_key_times 1\r\nkey_time 3\r\ncenter_x 9\r\ncolor_a 0.5\r\n"
      "vertex_data 10 20 8 20 12 20 10 25 8 25 13 25\r\n";
  const Shape shape = Import(text, ImportFormat::kShake).project.shapes.at(0);
  EXPECT_EQ(shape.name, "left arm");
  EXPECT_FALSE(shape.topology.closed);
  EXPECT_EQ(shape.value.constant, 0.5);
  EXPECT_EQ(shape.keys[0].frame, 3);
  EXPECT_THAT(shape.keys[0].value.controls, ElementsAre(IsAt(10, 80), IsAt(8, 80), IsAt(12, 80)));
  EXPECT_THAT(shape.keys[0].value.feather, ElementsAre(IsAt(0, -5), IsAt(0, -5), IsAt(1, -5)));
  EXPECT_THAT([&] { Import(text.substr(0, text.size() - 8), ImportFormat::kShake); },
              FailsWith("in: line 11: the text ends too early"));
}

TEST(SampleImport, EveryFileHasItsNumberOfShapes) {
  if (!SharedFolder()) GTEST_SKIP() << "no shared folder";
  const std::filesystem::path samples = *SharedFolder() / "formats/samples";
  std::ifstream index(samples / "INDEX.tsv");
  std::string name;
  std::string rest;
  int files = 0;
  for (size_t shapes = 0; std::getline(index, rest) && index >> name >> shapes; ++files) {
    EXPECT_EQ(Import(Contents(samples / name), ImportFormatOf(name), {}).project.shapes.size(),
              shapes)
        << name;
  }
  EXPECT_GE(files, 12);
}

void ExpectKeys(const Shape& shape, simdjson::dom::array keys) {
  ASSERT_EQ(shape.keys.size(), keys.size());
  for (size_t i = 0; const simdjson::dom::element key : keys) {
    const ShapeKey& got = shape.keys[i++];
    EXPECT_EQ(got.frame, double{key["frame"]});
    auto control = got.value.controls.begin();
    ASSERT_EQ(shape.topology.num_points, key["points"].get_array().size());
    for (const simdjson::dom::element point : key["points"]) {
      for (size_t n = 0; n < 6; n += 2) {
        EXPECT_LT(Length(*control++ - Vec2{point.at(n), point.at(n + 1)}), 0.01);
      }
    }
  }
}

TEST(SampleImport, KeysMatchThoseOfAnIndependentParser) {
  if (!SharedFolder()) GTEST_SKIP() << "no shared folder";
  const std::filesystem::path samples = *SharedFolder() / "formats/samples";
  simdjson::dom::parser parser;
  const simdjson::dom::object files = parser.load(samples / "expected.json");
  for (const auto [name, shapes] : files) {
    for (const simdjson::dom::element expected : shapes) {
      const auto side = [&](int i) { return static_cast<int>(double{expected["size"].at(i)}); };
      const Project project =
          Import(Contents(samples / name), ImportFormat::kNuke, {Size{side(0), side(1)}}).project;
      const auto shape = std::ranges::find_if(project.shapes, [&](const Shape& candidate) {
        return FindLayer(project, candidate.layer)->name + "/" + candidate.name ==
               std::string_view(expected["shape"]);
      });
      ASSERT_NE(shape, project.shapes.end());
      ExpectKeys(*shape, expected["keys"]);
    }
  }
}

}  // namespace
}  // namespace rotofold
