#include "project/gaps.h"

#include "support/errors.h"

namespace rotofold {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr FrameRange kShot = {1001, 1030};

class SolvedProject : public testing::Test {
 protected:
  SolvedProject() {
    project.shapes.push_back({.id = 1, .name = "arm", .topology = {Basis::kBSpline, false, 2}});
    for (const int frame : {1005, 1010, 1020}) shape().keys.push_back({frame, outline});
    for (const FrameRange gap : Gaps(shape(), kShot)) {
      shape().solution.push_back({gap.first, std::vector<SolvedFrame>(gap.size(), {outline}),
                                  GapInputs(project, shape(), gap)});
    }
  }

  Shape& shape() { return project.shapes[0]; }
  std::vector<FrameRange> Stale() { return StaleGaps(project, shape(), kShot); }

  Outline outline = {{{0, 0}, {5, 5}}};
  Project project;
};

TEST_F(SolvedProject, GapsLieBetweenAndBeyondTheKeysWithinTheLifetime) {
  shape().last_frame = 1025;
  EXPECT_THAT(Gaps(shape(), kShot), ElementsAre(FrameRange{1001, 1004}, FrameRange{1006, 1009},
                                                FrameRange{1011, 1019}, FrameRange{1021, 1025}));
  EXPECT_THAT(Stale(), IsEmpty());
}

TEST_F(SolvedProject, AnEditedKeyStalesOnlyTheGapsThatTouchIt) {
  shape().keys[2].value.controls[0].x += 0.01;
  EXPECT_THAT(Stale(), ElementsAre(FrameRange{1011, 1019}, FrameRange{1021, 1030}));
  EXPECT_NO_THROW(CheckFresh(project, shape(), kShot, {1001, 1010}));
  EXPECT_THAT([&] { CheckFresh(project, shape(), kShot, kShot); },
              FailsWith("\"arm\"", "1011 to 1019", "stale"));
}

TEST_F(SolvedProject, AddingOrDeletingAKeyStalesItsGaps) {
  shape().keys.insert(shape().keys.begin() + 2, {1015, outline});
  EXPECT_THAT(Stale(), ElementsAre(FrameRange{1011, 1014}, FrameRange{1016, 1019}));
  shape().keys.erase(shape().keys.begin() + 1, shape().keys.begin() + 3);
  EXPECT_THAT(Stale(), ElementsAre(FrameRange{1006, 1019}));
}

TEST_F(SolvedProject, SettingsAndTransformsAreInputsButLooksAreNot) {
  shape().name = "leg";
  shape().opacity.constant = 0.5;
  EXPECT_THAT(Stale(), IsEmpty());
  shape().transform.keys = {{1022}, {1030, Homography::Translation({1, 0})}};
  EXPECT_THAT(Stale(), ElementsAre(FrameRange{1021, 1030}));
  shape().settings.use_edges = false;
  EXPECT_EQ(Stale().size(), 4U);
}

TEST_F(SolvedProject, SoAreAGuidesFolderAndWhenAnOccluderIsThere) {
  project.shapes.push_back(
      {.id = 2, .topology = shape().topology, .keys = {{1001, outline}}, .last_frame = 1012});
  shape().settings = {.occluders = {2}, .guide = "/shot/v1/####.png"};
  const auto inputs = [&] { return GapInputs(project, shape(), {1011, 1019}); };
  const std::uint64_t first = inputs();
  shape().settings.guide = "/moved/v1/####.png";
  EXPECT_EQ(inputs(), first);
  project.shapes[1].last_frame = 1015;
  const std::uint64_t second = inputs();
  EXPECT_NE(second, first);
  shape().settings.guide = "/moved/v2/####.png";
  EXPECT_NE(inputs(), second);
}

TEST_F(SolvedProject, LockedFramesNeverGoStale) {
  shape().locked_ranges = {{1011, 1025}};
  shape().keys[2].value.controls[0].x += 1;
  EXPECT_THAT(Stale(), ElementsAre(FrameRange{1021, 1030}));
  EXPECT_NO_THROW(CheckFresh(project, shape(), kShot, {1001, 1025}));
}

TEST_F(SolvedProject, KeepFreshRevivesOnlyGapsThatWereFresh) {
  shape().solution[0].inputs = 0;
  const Project before = project;
  for (ShapeKey& key : shape().keys) key.value.controls[0].x += 1;
  KeepFresh(before, project);
  EXPECT_THAT(Stale(), ElementsAre(FrameRange{1001, 1004}));
}

}  // namespace
}  // namespace rotofold
