#include <gmock/gmock.h>

#include "editor/actions.h"
#include "editor/picking.h"
#include "engine/drag.h"
#include "project/evaluate.h"
#include "project/gaps.h"
#include "support/device_choices.h"
#include "support/files.h"
#include "support/sample_project.h"
#include "synthetic/synthetic_shot.h"

namespace rotofold {
namespace {

MATCHER_P(IsAt, place, "") { return Length(arg - place) < 1e-6; }

// Works through the pointer and the keys alone, in a zoomed viewer with anamorphic pixels.
class EditorTest : public DeviceChoiceTest {
 protected:
  void Start(Project project) {
    project.pixel_aspect = 2;
    workspace_.Adopt(project, OpenShot(project));
    editor().viewport.Layout({{40, 30}, {1640, 930}}, *project.size, 2);
    editor().viewport.Zoom(2, {300, 200});
  }
  void StartWithSquare() {
    Start(SampleProject(0, 0, 0, {1001, 1030}));
    for (const Vec2 corner : kCorners) Drag(corner, corner);
    Drag(kCorners[0], kCorners[0]);
  }
  // In the image.
  void Drag(Vec2 from, Vec2 to, Pointer modifiers = {}) {
    Stroke({from, Lerp(from, to, 0.5), to}, modifiers);
  }
  void Stroke(const std::vector<Vec2>& path, Pointer pointer = {}) {
    for (const Vec2& place : path) {
      pointer.position = editor().ToWindow()(place);
      &place == path.data() ? editor().Press(pointer) : editor().Move(pointer);
    }
    editor().Release();
  }
  void Keys(std::initializer_list<const char*> chords) {
    for (const char* chord : chords) PressKey(workspace_, chord);
  }
  void TearDown() override {
    for (const Notice& notice : workspace_.notices) {
      EXPECT_NE(notice.kind, Notice::Kind::kError) << notice.text;
    }
  }
  Editor& editor() { return *workspace_.editor(); }
  const Shape& shape() { return editor().project().shapes[0]; }
  Vec2 Point(int point) {
    return editor()
        .ShownOutline(shape(), editor().frame())
        .controls[PositionControl(shape().topology, point)];
  }

  static constexpr std::array<Vec2, 4> kCorners = {
      {{100, 100}, {300, 100}, {300, 300}, {100, 300}}};
  ScratchFolder folder_;
  Workspace workspace_{{folder_ / "config", folder_ / "recovery"}, device()};
};

TEST_P(EditorTest, DrawsEachKindOfShapeInOneUndoStep) {
  StartWithSquare();
  EXPECT_EQ(shape().topology, (Topology{Basis::kBezier, true, 4}));
  EXPECT_EQ(shape().keys[0].frame, 1001);
  EXPECT_THAT(Point(2), IsAt(kCorners[2]));
  for (const char* tool : {"B", "N"}) {
    Keys({tool});
    for (const Vec2 corner : kCorners) Drag(corner, corner);
    Keys({"Ctrl+Z", "Enter"});
  }
  EXPECT_EQ(editor().project().shapes[1].topology, (Topology{Basis::kBSpline, true, 3}));
  EXPECT_EQ(editor().project().shapes[2].topology, (Topology{Basis::kBSpline, false, 3}));
  Keys({"Ctrl+Z", "Ctrl+Z", "Ctrl+Z"});
  EXPECT_TRUE(editor().project().shapes.empty());
}

TEST_P(EditorTest, OnePointMovedOnAnUnkeyedFrameKeysTheWholeShape) {
  StartWithSquare();
  Keys({"Shift+Right"});
  Drag(kCorners[1], kCorners[1]);
  EXPECT_EQ(shape().keys.size(), 1) << "a click is not an edit";
  Drag(kCorners[1], {340, 80});
  ASSERT_TRUE(FindKey(shape(), 1011));
  EXPECT_THAT(Point(1), IsAt(Vec2{340, 80}));
  EXPECT_THAT(Point(3), IsAt(kCorners[3]));
  Keys({"Ctrl+Z"});
  EXPECT_EQ(shape().keys.size(), 1);
}

TEST_P(EditorTest, EscInTheMiddleOfADragLeavesNoTrace) {
  StartWithSquare();
  const Project before = editor().project();
  editor().Press({editor().ToWindow()(kCorners[0])});
  editor().Move({{700, 700}});
  EXPECT_NE(editor().project(), before);
  Keys({"Ctrl+Z", "Right", "Esc"});
  editor().Release();
  EXPECT_EQ(editor().project(), before);
  EXPECT_EQ(editor().frame(), 1001);
}

TEST_P(EditorTest, SelectsByBoxAndLassoAndTransformsAboutThePivot) {
  StartWithSquare();
  Keys({"W"});
  Stroke({{50, 50}, {380, 50}, {50, 380}});
  EXPECT_EQ(editor().selection.PointsOf(shape().id), (PointSet{0, 1, 3}));
  Keys({"Q", "Esc"});
  Drag({50, 50}, {350, 350});
  Drag({200, 200}, {150, 200});
  const TransformBox box = *TransformBox::Of(editor());
  const Vec2 grip = editor().ToWindow().Inverse()(box.Corner({1, 0}));
  Drag(grip, {150 + 2 * (grip.x - 150), 200});
  EXPECT_THAT(Point(0), IsAt(Vec2{50, 100}));
  EXPECT_THAT(Point(2), IsAt(Vec2{450, 300}));
  Keys({"Ctrl+Left", "Num2"});
  EXPECT_THAT(Point(0), IsAt(Vec2{49, 101}));
}

TEST_P(EditorTest, InsertsFeathersCopiesAndDeletesPoints) {
  StartWithSquare();
  Drag({200, 100}, {200, 100}, {.ctrl = true, .alt = true});
  ASSERT_EQ(shape().topology.num_points, 5);
  Drag({200, 100}, {200, 70}, {.ctrl = true});
  EXPECT_NEAR(shape().keys[0].value.feather[3].y, -30, 1e-6);
  Keys({"Ctrl+C", "End", "Shift+E", "Ctrl+V"});
  EXPECT_NEAR(shape().keys[1].value.feather[3].y, -30, 1e-6);
  Keys({"Delete"});
  EXPECT_EQ(shape().keys[1].value.controls.size(), 12);
  Keys({"Ctrl+C", "Ctrl+V"});
  EXPECT_EQ(editor().ActiveShape()->name, "Bezier 2");
}

TEST_P(EditorTest, AnIntelligentDragLandsExactlyAndLeavesPinsInPlace) {
  Start(SampleProject(1, 12, 6, {0, 50}));
  Keys({"Ctrl+Enter", "Shift+Right", "Right", "Right", "D"});
  editor().session().Settle();
  const Vec2 dragged = Point(3), neighbour = Point(4), pinned = Point(2);
  Drag(pinned, pinned);
  Keys({"P"});
  Drag(dragged, dragged + Vec2{30, -20});
  EXPECT_THAT(Point(3), IsAt(dragged + Vec2{30, -20}));
  EXPECT_THAT(Point(2), IsAt(pinned));
  EXPECT_NE(Point(4), neighbour);
  EXPECT_TRUE(FindKey(shape(), 12));
}

TEST_P(EditorTest, AQuickDragStillFollowsTheEdgeInTheViewer) {
  const SyntheticShot made = MakeSyntheticShot({.size = {480, 270}, .frames = 1});
  workspace_.Adopt(made.truth, MakeShot(made.truth, made.plate));
  editor().viewport.Layout({{0, 0}, {1920, 1080}}, editor().shot().size, 1);
  while (!editor().feed().Ready(0)) editor().Poll(0);
  editor().selection.SelectOnly(shape().id);
  Keys({"D"});
  const Vec2 offset = {0, 3};
  const auto expected = [&](const std::shared_ptr<const Plate>& footage) {
    return IntelligentDrag(made.truth, footage, made.truth.shapes[0], 0, std::array{18}, {})
        .Step(offset)
        .controls[3 * 17];
  };
  Stroke({Point(18), Point(18) + offset});
  EXPECT_THAT(Point(17), IsAt(expected(AsPlate(editor().feed().Find(0), 0))));
  EXPECT_GT(Length(Point(17) - expected(nullptr)), 0.1);
}

TEST_P(EditorTest, EnterKeysAScrubAndEscLeavesNoTrace) {
  Start(SampleProject(1, 12, 6, {0, 50}));
  Keys({"Ctrl+Enter"});
  editor().session().Settle();
  Keys({"G"});
  ASSERT_FALSE(FindKey(shape(), editor().frame()));
  const Project before = editor().project();
  const Vec2 solved = Point(0);
  for (const bool keeps : {false, true}) {
    editor().latent.Drag(editor().session(), shape().id, editor().frame(), {0.7, -0.4});
    const Vec2 scrubbed = Point(0);
    EXPECT_NE(scrubbed, solved);
    Keys({keeps ? "Enter" : "Esc"});
    EXPECT_EQ(Point(0), keeps ? scrubbed : solved);
    EXPECT_EQ(editor().project() != before, keeps);
  }
  EXPECT_TRUE(FindKey(shape(), editor().frame()));
}

TEST_P(EditorTest, AKeyboardEditStartsFromTheScrubbedShape) {
  Start(SampleProject(1, 12, 6, {0, 50}));
  Keys({"Right", "Right"});
  editor().latent.Drag(editor().session(), shape().id, editor().frame(), {0.7, -0.4});
  const Vec2 scrubbed = Point(0);
  Keys({"Ctrl+Right"});
  EXPECT_THAT(Point(0), IsAt(scrubbed + Vec2{1, 0}));
}

TEST_P(EditorTest, NoPointIsDeletedFromLockedFrames) {
  StartWithSquare();
  Keys({"Right", "I", "Right", "O", "Ctrl+L", "Home"});
  Drag(kCorners[1], kCorners[1]);
  Keys({"Delete"});
  EXPECT_EQ(shape().topology.num_points, 4);
  ASSERT_EQ(workspace_.notices.size(), 1);
  EXPECT_THAT(workspace_.notices[0].text, testing::HasSubstr("locked frames"));
  Keys({"Esc", "Ctrl+Shift+L", "Delete"});
  EXPECT_EQ(shape().topology.num_points, 3);
}

TEST_P(EditorTest, ALockedShapeIsNeitherSolvedNorChanged) {
  Project project = SampleProject(2, 12, 3, {0, 10});
  project.shapes[1].locked = true;
  Start(project);
  Keys({"Ctrl+Shift+Enter"});
  EXPECT_FALSE(shape().solution.empty());
  for (const char* chord : {"Ctrl+Enter", "Ctrl+Shift+L"}) {
    Keys({chord});
    EXPECT_THAT(std::exchange(workspace_.notices, {}),
                testing::ElementsAre(testing::Field(&Notice::text, "\"shape 2\" is locked")));
  }
  EXPECT_TRUE(editor().project().shapes[1] == project.shapes[1]);
}

TEST_P(EditorTest, AStabilisedViewHoldsAMovingShapeStill) {
  StartWithSquare();
  Keys({"End"});
  Drag({200, 100}, {260, 150});
  const Vec2 in_window = editor().ToWindow()(Point(2));
  Keys({"X", "Home"});
  editor().Poll(0);
  EXPECT_THAT(editor().ToWindow()(Point(2)), IsAt(in_window));
}

TEST_P(EditorTest, AnErrorIsShownAndChangesNothing) {
  StartWithSquare();
  Keys({"Shift+S"});
  ASSERT_EQ(workspace_.notices.size(), 1);
  EXPECT_THAT(workspace_.notices[0].text, testing::HasSubstr("only key"));
  EXPECT_EQ(shape().keys.size(), 1);
  Keys({"Esc"});
}

TEST_P(EditorTest, ATangledShapeCanBeMadeLikeItsNearestKey) {
  Start(SampleProject(1, 12, 1, {0, 20}));
  const Outline key = shape().keys[0].value;
  const Outline moved =
      Transformed(key, Homography::Translation({40, 9}) * Homography::Rotation(0.2));
  for (const bool whole : {true, false}) {
    editor().EditShapes("Tangle", {shape().id}, [&](Shape tangled) {
      tangled.keys = {{0, key}, {20, moved}};
      for (const int control : {3, 4, 18})
        tangled.keys[1].value.controls[control] += Vec2{300, -200};
      return tangled;
    });
    if (!whole) editor().selection.points[shape().id] = {1, 6};
    Keys({"End", "Shift+R"});
    for (size_t i = 0; i < moved.controls.size(); ++i) {
      EXPECT_THAT(shape().keys[1].value.controls[i], IsAt(moved.controls[i]));
    }
  }
}

TEST_P(EditorTest, AdviceWithNothingSelectedGoesToTheShapeThatNeedsItMost) {
  Project project = SampleProject(2, 12, 6, {0, 50});
  project.shapes[0].keys.erase(project.shapes[0].keys.begin() + 1,
                               project.shapes[0].keys.end() - 1);
  Start(project);
  Keys({"Ctrl+Shift+Enter"});
  editor().session().Settle();
  Keys({"Esc", "G"});
  EXPECT_EQ(editor().selection.Active(), shape().id);
  EXPECT_NEAR(editor().frame(), 25, 10);
}

ROTOFOLD_TEST_ON_DEVICE_CHOICES(EditorTest);

TEST(Actions, NoLabelOrKeyIsUsedTwice) {
  std::set<std::string> seen;
  for (const Action& action : Actions()) {
    EXPECT_EQ(&FindAction(action.label), &action);
    std::istringstream keys{std::string(action.keys)};
    for (std::string key; keys >> key;) EXPECT_TRUE(seen.insert(key).second) << key;
  }
}

TEST(Actions, AFieldKeepsTheKeysThatItCanUse) {
  for (const Field field : {Field::kText, Field::kNumber}) {
    for (const char* chord : {"Ctrl+S", "Ctrl+Enter", "F7", "Alt+Left"}) {
      EXPECT_TRUE(LeavesField(field, chord)) << chord;
    }
    for (const char* chord :
         {"", "Ctrl+V", "Ctrl+X", "Backspace", "Shift+Left", "Num4", "-", "Enter"}) {
      EXPECT_FALSE(LeavesField(field, chord)) << chord;
    }
    for (const char* chord : {"Space", "F", "Shift+S"}) {
      EXPECT_EQ(LeavesField(field, chord), field == Field::kNumber) << chord;
    }
  }
}

TEST(Viewport, ZoomsAboutTheCursor) {
  Viewport viewport;
  viewport.Layout({{10, 20}, {810, 620}}, {4096, 2160}, 1.5);
  const Vec2 under = viewport.ToWindow().Inverse()({200, 300});
  viewport.Zoom(7, {200, 300});
  EXPECT_THAT(viewport.ToWindow()(under), IsAt(Vec2{200, 300}));
}

TEST(Playhead, LoopsAtTheFootagesRateAndWaitsForAFrame) {
  Playhead playhead;
  playhead.SetShot({-5, 20});
  playhead.SetIn(2);
  playhead.SetOut(9);
  playhead.Seek(2);
  playhead.Play(1);
  for (const double now : {0.0, 0.25, 0.41}) playhead.Advance(now, 25, [](int) { return true; });
  EXPECT_EQ(playhead.frame(), 4);
  playhead.Advance(0.9, 25, [](int frame) { return frame != 7; });
  EXPECT_EQ(playhead.frame(), 6);
}

}  // namespace
}  // namespace rotofold
