#include <gmock/gmock.h>

#include "project/edit_project.h"
#include "project/edit_shape.h"
#include "project/evaluate.h"
#include "project/history.h"
#include "project/validate.h"
#include "support/errors.h"

namespace rotofold {
namespace {

using testing::ElementsAre;

Shape Square(Basis basis = Basis::kBezier) {
  Shape shape = {.id = 1, .name = "square", .topology = {basis, true, 4}};
  for (const int frame : {0, 10, 20}) {
    Outline outline;
    for (const Vec2 corner : {Vec2{0, 0}, Vec2{90, 0}, Vec2{90, 90}, Vec2{0, 90}}) {
      outline.controls.insert(outline.controls.end(), shape.topology.ControlsPerPoint(),
                              corner + Vec2{1.0 * frame, 0});
    }
    shape.keys.push_back({frame, outline});
  }
  return shape;
}

TEST(EditPoints, ASmoothTangentStaysSmoothUntilItIsBroken) {
  const Shape shape = Square();
  Outline outline = SmoothPoints(shape.topology, shape.keys[0].value, {0});
  outline = MoveHandle(outline, kOutHandle, {0, 50}, false);
  EXPECT_NEAR(Length(outline.controls[kInHandle] - Vec2{0, -30}), 0, 1e-9);
  outline = MoveHandle(outline, kOutHandle, {50, 0}, true);
  outline = MoveHandle(outline, kOutHandle, {50, 20}, false);
  EXPECT_NEAR(Length(outline.controls[kInHandle] - Vec2{0, -30}), 0, 1e-9);
  EXPECT_EQ(CuspPoints(outline, {0}), shape.keys[0].value);
}

TEST(EditPoints, FeatherGrowsOutwardWhicheverWayTheShapeRuns) {
  const Shape shape = Square(Basis::kBSpline);
  Outline reversed = shape.keys[0].value;
  std::reverse(reversed.controls.begin() + 1, reversed.controls.end());
  for (const Outline& outline : {shape.keys[0].value, reversed}) {
    const Outline grown = GrowFeather(shape.topology, outline, {0}, std::sqrt(2));
    EXPECT_NEAR(Length(grown.feather[0] - Vec2{-1, -1}), 0, 1e-9);
    EXPECT_EQ(ResetFeather(shape.topology, grown, {0}), outline);
  }
}

TEST(EditShape, ARippleReachesOnlyTheUnlockedKeysOfItsRange) {
  Shape before = Square(Basis::kBSpline);
  before.locked_ranges = {{0, 0}};
  Outline outline = OutlineAt(before, 5);
  outline.controls[2].y += 7;
  const Shape after = RippleKey(before, 5, outline, {0, 15});
  EXPECT_EQ(after.keys[0], before.keys[0]);
  EXPECT_EQ(after.keys[1].value, outline);
  EXPECT_EQ(after.keys[2].value.controls[2], (Vec2{100, 97}));
  EXPECT_EQ(after.keys[3], before.keys[2]);
}

TEST(EditShape, RefusesWhatWouldLoseAKeyOrChangeALockedFrame) {
  Shape shape = Square();
  EXPECT_THAT([&] { MoveKey(shape, 0, 10); }, FailsWith("already"));
  EXPECT_THAT([&] { RemoveKey(RemoveKey(RemoveKey(shape, 0), 10), 20); }, FailsWith("only key"));
  EXPECT_THAT([&] { RemovePoints(shape, {0, 1}); }, FailsWith("at least 3"));
  shape.locked_ranges = {{8, 12}};
  EXPECT_THAT([&] { SetKey(shape, 9, OutlineAt(shape, 9)); }, FailsWith("locked"));
  EXPECT_THAT([&] { MoveKey(shape, 10, 15); }, FailsWith("locked"));
}

TEST(EditShape, LockedRangesJoinAndSplit) {
  Shape shape = Square();
  shape.solution = {{1, std::vector<SolvedFrame>{{OutlineAt(shape, 1)}}}};
  shape = SetRangeLocked(SetRangeLocked(shape, {2, 5}, true), {6, 12}, true);
  EXPECT_THAT(shape.locked_ranges, ElementsAre(FrameRange{2, 12}));
  EXPECT_THAT(SetRangeLocked(shape, {4, 6}, false).locked_ranges,
              ElementsAre(FrameRange{2, 3}, FrameRange{7, 12}));
}

TEST(EditShape, RemovingAnInsertedPointRestoresTheKnots) {
  const Shape shape = RemovePoints(InsertPoint(Square(Basis::kBSpline), {3, 0.25}), {4});
  EXPECT_THAT(shape.topology.knot_intervals, ElementsAre(1, 1, 1, 1));
}

TEST(EditProject, AShapeStaysInPlaceWhenItChangesLayer) {
  Project project = AddLayer({.size = Size{200, 200}, .shapes = {Square()}}, {});
  project.layers[0].transform.keys = {{0, {}}, {20, Homography::Rotation(0.5)}};
  const Project moved = ReparentShape(project, 1, project.layers[0].id, {0, 20});
  EXPECT_NEAR(Length(WorldOutline(moved, moved.shapes[0], 13).controls[6] - Vec2{103, 90}), 0,
              1e-9);
}

TEST(EditProject, PastedShapesKeepTheirOccludersAndRemovedOnesAreForgotten) {
  Project project = AddShape({.size = Size{200, 200}, .shapes = {Square()}}, Square());
  project.shapes[0].settings.occluders = {2};
  const std::vector<Id> both = {1, 2};
  project = AddLayer(project, both);
  const Project pasted = PasteShapes(project, ExtractShapes(project, both));
  Validate(pasted);
  EXPECT_EQ(pasted.layers.size(), 1);
  EXPECT_EQ(pasted.shapes[2].name, "square 2");
  EXPECT_THAT(pasted.shapes[2].settings.occluders, ElementsAre(pasted.shapes[3].id));
  EXPECT_TRUE(RemoveItems(project, std::vector<Id>{2}).shapes[0].settings.occluders.empty());
  EXPECT_TRUE(RemoveItems(pasted, std::vector{pasted.layers[0].id}).shapes.empty());
}

TEST(EditProject, ManyShapesOfOneNameAreNumberedPastThoseInUse) {
  Project project = AddShape({.shapes = {Square()}}, Square());
  project.shapes[1].name = "square 3";
  const Project pasted = PasteShapes(project, AddShape({.shapes = {Square()}}, Square()));
  EXPECT_EQ(pasted.shapes[2].name, "square 2");
  EXPECT_EQ(pasted.shapes[3].name, "square 4");
}

TEST(History, ANewStepDropsWhatWasUndoneAndNoChangeIsNoStep) {
  const Project empty;
  const Project one = AddShape(empty, Square());
  History history(empty);
  EXPECT_FALSE(history.Record("nothing", empty));
  EXPECT_TRUE(history.Record("one", one));
  EXPECT_TRUE(history.Record("two", AddShape(one, Square())));
  EXPECT_EQ(history.Undo(), one);
  EXPECT_EQ(history.RedoLabel(), "two");
  EXPECT_TRUE(history.Record("layer", AddLayer(one, {})));
  EXPECT_FALSE(history.CanRedo());
  history.Undo();
  EXPECT_EQ(history.Undo(), empty);
}

}  // namespace
}  // namespace rotofold
