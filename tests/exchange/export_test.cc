#include "exchange/export.h"

#include <random>
#include <regex>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "exchange/import.h"
#include "project/evaluate.h"
#include "spline/curve.h"
#include "support/errors.h"
#include "support/scenes.h"

namespace rotofold {
namespace {

using testing::HasSubstr;

const Topology kBezier = {Basis::kBezier, true, 8};

Project HdProject() {
  return {.size = Size{1920, 1080},
          .frames = FrameRange{1001, 1060},
          .pixel_aspect = 1,
          .frame_rate = 24,
          .shapes = {{.id = 1, .name = "blob", .topology = kBezier}}};
}

Exported Export(const Project& project, ExportFormat format, const ExportOptions& options = {}) {
  Progress progress;
  return ExportSplines(project, format, options, progress);
}

Project RoundTrip(const Project& project, bool nuke, const ExportOptions& options = {}) {
  const Exported out =
      Export(project, nuke ? ExportFormat::kNuke : ExportFormat::kSilhouette, options);
  return ImportSplines(out.text, nuke ? ImportFormat::kNuke : ImportFormat::kSilhouette, "in", {})
      .project;
}

// How far either curve strays from the other in the image, while the first shape lives.
double WorstMiss(const Project& a, const Project& b, size_t index, bool feather) {
  const auto curve = [&](const Project& project, int frame) {
    Outline outline = WorldOutline(project, project.shapes.at(index), frame);
    for (size_t i = 0; feather && i < outline.feather.size(); ++i) {
      outline.controls[i] += outline.feather[i];
    }
    return std::pair(project.shapes[index].topology, outline.controls);
  };
  double worst = 0;
  const FrameRange life = Lifetime(a.shapes[index], *a.frames);
  for (int frame = life.first; frame <= life.last; ++frame) {
    const std::array curves = {curve(a, frame), curve(b, frame)};
    for (const int side : {0, 1}) {
      const auto& [topology, controls] = curves[1 - side];
      for (const Vec2 point : Flatten(curves[side].first, curves[side].second, 1)) {
        const CurvePlace place = NearestPlace(topology, controls, point);
        worst = std::max(worst, Length(PositionStencil(topology, place)(controls) - point));
      }
    }
  }
  return worst;
}

Project RandomProject(std::mt19937& random) {
  const auto uniform = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  const auto one_in = [&](unsigned count) { return random() % count == 0; };
  const auto interpolation = [&] { return static_cast<Interpolation>(random() % 4); };
  const auto transform = [&] {
    Animated<Homography> animated;
    for (int frame = 995; frame < 1030 && !one_in(3); frame += 9) {
      Homography matrix = Homography::Translation({uniform(-50, 50), uniform(-50, 50)}) *
                          Homography::Rotation(uniform(-0.2, 0.2));
      matrix.m[6] = uniform(-1e-4, 1e-4);
      animated.keys.push_back({frame, matrix, interpolation()});
    }
    return animated;
  };
  Project project = HdProject();
  project.frames = {1001, 1024};
  project.pixel_aspect = one_in(2) ? 1 : 2;
  project.layers = {{11, "outer", kNoId, transform()}, {12, "inner", 11, transform(), {0.5}}};
  project.shapes.resize(3);
  for (Id id = 1; Shape & shape : project.shapes) {
    shape = {.id = id++, .name = "s", .layer = std::array<Id, 3>{kNoId, 11, 12}[random() % 3]};
    shape.topology = {one_in(2) ? Basis::kBezier : Basis::kBSpline, !one_in(3), 5};
    if (shape.topology.basis == Basis::kBSpline && one_in(2)) {
      shape.topology.knot_intervals.resize(shape.topology.NumSegments(), 1);
      shape.topology.knot_intervals[1] = 0.3;
    }
    shape.transform = transform();
    shape.opacity.keys = {
        {1002, uniform(0, 1), interpolation()}, {1009, 1, interpolation()}, {1020, 0.2}};
    if (one_in(2)) shape.first_frame = 1004;
    if (one_in(2)) shape.last_frame = 1019;
    const double pace = uniform(0, 0.4);
    const bool feathered = shape.topology.closed && one_in(2);
    SolveByFormula(project, shape, {1003, 1012, 1020}, [&](int frame) {
      const double wave = std::sin(pace * frame);
      Outline outline = Blob(shape.topology, {900 + 80 * wave, 500}, 200, 15 * wave);
      if (feathered) outline.feather.resize(outline.controls.size(), {10 + 5 * wave, -3});
      return outline;
    });
    if (one_in(2)) {
      shape.solution.clear();
      for (ShapeKey& key : shape.keys) key.interpolation = interpolation();
    }
  }
  return project;
}

RC_GTEST_PROP(Export, ImportGivesTheSameCurvesAndOpacityOnEveryFrame,
              (unsigned seed, bool nuke, bool every_frame)) {
  std::mt19937 random(seed);
  const Project project = RandomProject(random);
  const Project back = RoundTrip(project, nuke, {.every_frame = every_frame});
  const auto opacity = [](const Project& of, size_t i, int frame) {
    return IsVisible(of, of.shapes[i], frame) ? EffectiveOpacity(of, of.shapes[i], frame) : 0;
  };
  for (size_t i = 0; i < project.shapes.size(); ++i) {
    RC_ASSERT(WorstMiss(project, back, i, false) <= (every_frame ? 0.01 : 1));
    if (nuke) RC_ASSERT(WorstMiss(project, back, i, true) <= 1);
    for (int frame = project.frames->first; frame <= project.frames->last; ++frame) {
      RC_ASSERT(std::abs(opacity(project, i, frame) - opacity(back, i, frame)) < 2e-3);
    }
  }
}

TEST(Export, LinearKeysAreConvertedAndCutToTheFramesWithoutGainingAny) {
  Project project = HdProject();
  Shape& shape = project.shapes[0];
  shape.topology = {Basis::kBSpline, true, 4, {1, 0.3, 1, 2}};
  shape.transform = {Homography::Rotation(0.3)};
  for (const int frame : {900, 990, 1020, 1100}) {
    shape.keys.push_back({frame, Blob(shape.topology, {1.0 * frame, 500}, 100 + frame % 70)});
  }
  const Project back = RoundTrip(project, /*nuke=*/true);
  EXPECT_EQ(back.shapes[0].keys.size(), 3);
  EXPECT_LT(WorstMiss(project, back, 0, false), 0.01);
}

TEST(Export, ARigidShapeKeepsOnlyTheArtistsKeys) {
  for (const double tilt : {0.0, 3e-4}) {
    Project project = HdProject();
    SolveByFormula(project, project.shapes[0], {1010, 1040}, [&](int frame) {
      const double t = (frame - 1001) / 7.0;
      Homography motion = Homography::Rotation(t);
      motion.m[6] = tilt * std::sin(t);
      return Transformed(Blob(kBezier, {}, 150),
                         Homography::Translation({900 + 300 * std::sin(t), 9 * t * t}) * motion);
    });
    for (const bool nuke : {true, false}) {
      const Project back = RoundTrip(project, nuke);
      EXPECT_EQ(back.shapes[0].keys.size(), 2);
      EXPECT_LT(WorstMiss(project, back, 0, false), 0.01);
    }
  }
}

TEST(Export, ASmoothlyDeformingShapeNeedsAtMostOneFrameInThree) {
  Project project = HdProject();
  SolveByFormula(project, project.shapes[0], {1001, 1030, 1060}, [&](int frame) {
    return Blob(kBezier, {900 + 200 * std::sin(frame / 3.0), 500}, 200, 25 * std::sin(frame / 6.0));
  });
  const std::int64_t linear = Export(project, ExportFormat::kSilhouette).keys;
  EXPECT_LE(linear, 20);
  EXPECT_LT(Export(project, ExportFormat::kNuke).keys, linear);
  EXPECT_GT(Export(project, ExportFormat::kSilhouette, {.tolerance = 0.2}).keys, linear);
  EXPECT_EQ(Export(project, ExportFormat::kNuke, {.every_frame = true}).keys, 60);
  const Project back = RoundTrip(project, true);
  for (const int frame : {1001, 1030, 1060}) EXPECT_TRUE(FindKey(back.shapes[0], frame));
}

TEST(Export, PointsThatSlideAlongTheCurveNeedNoKeys) {
  Project project = HdProject();
  project.shapes[0].topology.num_points = 40;
  SolveByFormula(project, project.shapes[0], {1001, 1060}, [&](int frame) {
    Outline outline = Blob(project.shapes[0].topology, {900, 500}, 200);
    const Vec2 slide = 3 * std::sin(frame) * Normalized(outline.controls[2] - outline.controls[1]);
    for (int i = 0; i < 3; ++i) outline.controls[i] += slide;
    return outline;
  });
  const Project back = RoundTrip(project, true);
  EXPECT_EQ(back.shapes[0].keys.size(), 2);
  EXPECT_LT(WorstMiss(project, back, 0, false), 1);
}

TEST(Export, RefusesAStaleSolution) {
  Project project = HdProject();
  SolveByFormula(project, project.shapes[0], {1001, 1060},
                 [](int) { return Blob(kBezier, {}, 9); });
  project.shapes[0].keys[0].value.controls[0].x += 1;
  EXPECT_THAT([&] { Export(project, ExportFormat::kNuke); }, FailsWith("blob", "stale"));
}

Project OnePoint(const std::string& name) {
  Project project = HdProject();
  project.size = {200, 100};
  project.shapes[0] = {
      .id = 1,
      .name = name,
      .topology = {.num_points = 1},
      .keys = {{1001, {{{10, 20}, {8, 24}, {14, 19}}}}, {1003, {{{26, 20}, {24, 24}, {30, 19}}}}}};
  return project;
}

// Worked out by hand: 2 is x40000000, 4 x40800000, 8 x41000000, 10 x41200000 and 80 x42a00000.
TEST(Export, NukeTextHasTheGrammarAndNumbersOfSavedScripts) {
  Project project = OnePoint("Bezier1");
  project.layers = {{2, "Track", kNoId, {{{1, 0, 2, 0, 1, 4, 0, 0, 1}}}}};
  project.shapes[0].layer = 2;
  project.shapes[0].last_frame = 1050;
  const std::string text = std::regex_replace(Export(project, ExportFormat::kNukeClipboard).text,
                                              std::regex("\\s+"), " ");
  EXPECT_EQ(
      text,
      "set cut_paste_input [stack 0] push $cut_paste_input Roto { output alpha "
      "format \"200 100 0 0 200 100 1 \" curves {{{v x3f99999a} {f 0} {n "
      "{layer Root {f 512} {t x42c80000 x42480000} {a} "
      "{layer Track {f 512} {tx x447a4000 x42c80000 x42480000 0 0 0 0 0 0 0 1 1 1 0 0 0 0 0 0 0 "
      "1 0 0 x40000000 0 1 0 xc0800000 0 0 1 0 0 0 0 1} {a} "
      "{curvegroup Bezier1 512 bezier {{cc {f 8192} {px {x447a4000 x447ac000} "
      "{xc0000000 xc0800000} "
      "{{{x41200000 0 1 x41000000 1 258} {x41d00000 x41000000 1 0 1 258}} x42a00000} "
      "{x40800000 1}}} idem} {tx x447a4000 x41300000 x429d0000} "
      "{a spx x42c80000 spy x42480000 ltt 1 ltn 1050 ltm 1050}}}}}}} name Rotofold1 } ");
}

TEST(Export, SilhouetteAndFusionUseTheirOwnUnits) {
  const std::string silhouette = Export(OnePoint("a"), ExportFormat::kSilhouette).text;
  EXPECT_THAT(silhouette, HasSubstr("<Point>(-0.9,-0.3),(-0.92,-0.26),(-0.86,-0.31)</Point>"));
  EXPECT_THAT(silhouette, HasSubstr(R"(<Key frame="2" interp="linear">)"));
  const std::string fusion =
      Export(OnePoint("a"), ExportFormat::kFusion, {.frame_offset = -1}).text;
  EXPECT_THAT(fusion,
              HasSubstr("{ X = -0.45, Y = 0.3, LX = -0.01, LY = -0.04, RX = 0.02, RY = 0.01 }"));
  EXPECT_THAT(fusion, HasSubstr("[1002] = { 1, Flags = { Linear = true, LockedY = true }"));
}

TEST(Export, NamesStayText) {
  const Project project = OnePoint("\"}]\\ [exit] $x <&> \u2028");
  for (const bool nuke : {true, false}) {
    EXPECT_EQ(RoundTrip(project, nuke).shapes[0].name, project.shapes[0].name);
  }
  const auto text = [&](ExportFormat format) { return Export(project, format).text; };
  EXPECT_THAT(text(ExportFormat::kNuke), HasSubstr(R"("\"\}\]\\ \[exit\] \$x <&> )"));
  EXPECT_THAT(text(ExportFormat::kAfterEffects), HasSubstr(R"("\"}]\\ [exit] $x <&> \u2028")"));
  EXPECT_THAT(text(ExportFormat::kFusion), HasSubstr(R"(Value = "\"}]\\ [exit] $x <&> )"));
  EXPECT_THAT(text(ExportFormat::kSvg), HasSubstr("$x &lt;&amp;&gt;"));
}

TEST(Export, RefusesFramesThatBlenderCannotReach) {
  const auto from = [](int offset) {
    Export(OnePoint("a"), ExportFormat::kBlender, {.frame_offset = offset});
  };
  EXPECT_NO_THROW(from(1'000'000));
  EXPECT_THAT([&] { from(1'300'000); }, FailsWith("1048574", "--offset"));
}

TEST(Export, SaysThatAnIntersectingShapeLosesItsValue) {
  Project project = OnePoint("grey");
  project.shapes[0].blend = BlendMode::kIntersect;
  project.shapes[0].value = {0.5};
  for (const ExportFormat format : {ExportFormat::kNuke, ExportFormat::kFusion}) {
    EXPECT_THAT(Export(project, format).notes,
                testing::ElementsAre("the value of an intersecting shape is left out: grey"));
  }
}

TEST(Export, ListsWhatAHostCannotHold) {
  Project project = OnePoint("soft");
  project.shapes[0].feather = {5};
  EXPECT_THAT(Export(project, ExportFormat::kNuke).notes, testing::IsEmpty());
  EXPECT_THAT(Export(project, ExportFormat::kSvg).notes,
              testing::ElementsAre("feather is left out: soft"));
}

}  // namespace
}  // namespace rotofold
