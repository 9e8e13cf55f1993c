#include "editor/gesture.h"

#include "editor/editor.h"
#include "editor/enclose.h"
#include "editor/picking.h"
#include "editor/reshape.h"
#include "project/edit_project.h"
#include "project/evaluate.h"

namespace rotofold {
namespace {

// Changes something other than the document.
class Follow : public Gesture {
 public:
  explicit Follow(std::function<void(Editor&, Vec2 in_image)> move) : move_(std::move(move)) {}
  void Move(Editor& editor, const Pointer& pointer) override {
    move_(editor, editor.ToWindow().Inverse()(pointer.position));
  }

 private:
  std::function<void(Editor&, Vec2)> move_;
};

std::unique_ptr<Gesture> PressPoint(Editor& editor, const Pointer& press, const Hit& hit) {
  Selection& selection = editor.selection;
  if (press.shift) {
    selection.Toggle(hit.shape, hit.point);
    if (!selection.Has(hit.shape, hit.point)) return nullptr;
  } else if (!selection.Has(hit.shape, hit.point)) {
    selection.ClearPoints();
  }
  selection.Add(hit.shape, hit.point);
  const auto select_alone = [hit, keep = press.shift](Editor& clicked) {
    if (!keep) clicked.selection.ClearPoints();
    clicked.selection.Add(hit.shape, hit.point);
  };
  std::vector<Held> held = HoldSelectedPoints(editor);
  if (hit.kind == Hit::Kind::kFeather || press.ctrl || editor.tool == Tool::kFeather) {
    return std::make_unique<Reshape>("Feather", std::move(held), PullFeather(press.position),
                                     select_alone);
  }
  if (editor.tool == Tool::kIntelligent) {
    return DragIntelligently(editor, std::move(held), press.position, select_alone);
  }
  return std::make_unique<Reshape>("Move points", std::move(held), Translate(press.position),
                                   select_alone);
}

std::unique_ptr<Gesture> PressTangent(Editor& editor, const Pointer& press, const Hit& hit) {
  const auto change = [control = hit.control, press](const Held& held, const Pointer& pointer) {
    const Vec2 handle = held.outline.controls[control];
    return MoveHandle(held.outline, control,
                      handle + held.Offset(handle, pointer.position - press.position),
                      pointer.ctrl);
  };
  const Shape& shape = *FindShape(editor.project(), hit.shape);
  return std::make_unique<Reshape>("Move tangent", std::vector{Hold(editor, shape, {})}, change);
}

std::unique_ptr<Gesture> PressCurve(Editor& editor, const Pointer& press, const Hit& hit) {
  if (press.shift) {
    editor.selection.Toggle(hit.shape);
    return nullptr;
  }
  if (!editor.selection.Has(hit.shape)) editor.selection.SelectOnly(hit.shape);
  editor.selection.Add(hit.shape);
  editor.selection.ClearPoints();
  std::vector<Held> held;
  for (const Shape* shape : editor.EditableSelection()) {
    held.push_back(Hold(editor, *shape, AllPoints(shape->topology)));
  }
  return std::make_unique<Reshape>("Move shape", std::move(held), Translate(press.position));
}

std::unique_ptr<Gesture> PressBox(Editor& editor, const Pointer& press, TransformBox::Grip grip) {
  using Kind = TransformBox::Grip::Kind;
  if (grip.kind == Kind::kPivot) {
    return std::make_unique<Follow>([](Editor& moved, Vec2 to) { moved.selection.pivot = to; });
  }
  if (grip.kind == Kind::kMove) {
    return std::make_unique<Reshape>("Move points", HoldSelectedPoints(editor),
                                     Translate(press.position),
                                     [](Editor& clicked) { clicked.selection.ClearPoints(); });
  }
  const auto change = [box = *TransformBox::Of(editor), grip, press](const Held& held,
                                                                     const Pointer& pointer) {
    return held.Transform(box.Drag(grip, press.position, pointer));
  };
  return std::make_unique<Reshape>(grip.kind == Kind::kScale ? "Scale points" : "Rotate points",
                                   HoldSelectedPoints(editor), change);
}

void InsertPointAt(Editor& editor, Vec2 position) {
  constexpr double kNearestToEnd = 0.02;
  Hit hit = PickCurve(editor, position);
  if (hit.kind != Hit::Kind::kCurve) return;
  hit.place.t = std::clamp(hit.place.t, kNearestToEnd, 1 - kNearestToEnd);
  editor.session().Draft(InsertPoint(editor.project(), hit.shape, hit.place));
  editor.Commit("Insert point");
  editor.pins.erase(hit.shape);
  editor.selection.SelectOnly(hit.shape);
  editor.selection.Add(hit.shape, hit.place.segment + 1);
}

std::unique_ptr<Gesture> PressPen(Editor& editor, Vec2 position) {
  if (ClosesPen(editor, position)) {
    editor.FinishDrawing();
    return nullptr;
  }
  if (!editor.pen) {
    editor.pen.emplace(editor.tool == Tool::kBezier ? Basis::kBezier : Basis::kBSpline,
                       editor.tool != Tool::kStroke, editor.frame());
    editor.selection = {.layer = editor.selection.layer};
  }
  editor.pen->AddPoint(editor.ToWindow().Inverse()(position));
  return std::make_unique<Follow>([](Editor& drawing, Vec2 to) { drawing.pen->DragTo(to); });
}

}  // namespace

std::unique_ptr<Gesture> StartGesture(Editor& editor, const Pointer& pointer) {
  if (pointer.ctrl && pointer.alt) {
    InsertPointAt(editor, pointer.position);
    return nullptr;
  }
  if (Draws(editor.tool)) return PressPen(editor, pointer.position);
  const Hit hit = Pick(editor, pointer.position);
  switch (hit.kind) {
    case Hit::Kind::kPoint:
    case Hit::Kind::kFeather:
      return PressPoint(editor, pointer, hit);
    case Hit::Kind::kTangent:
      return PressTangent(editor, pointer, hit);
    case Hit::Kind::kCurve:
      return PressCurve(editor, pointer, hit);
    case Hit::Kind::kBox:
      // Shift inside the box adds to the selection.
      if (pointer.shift && hit.grip.kind == TransformBox::Grip::Kind::kMove) break;
      return PressBox(editor, pointer, hit.grip);
    case Hit::Kind::kNothing:
      break;
  }
  return StartEnclosing(pointer, editor.tool == Tool::kLasso);
}

}  // namespace rotofold
