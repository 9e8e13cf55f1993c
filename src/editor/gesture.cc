#include "editor/gesture.h"

#include "editor/editor.h"
#include "editor/picking.h"
#include "engine/drag.h"
#include "project/edit_project.h"
#include "project/evaluate.h"

namespace rotofold {
namespace {

// A shape as it was at the press.
struct Held {
  Shape shape;
  Outline outline;
  PointSet points;
  Homography to_window;

  // How far a place has been dragged in the shape's own space.
  Vec2 Offset(Vec2 place, Vec2 window_offset) const {
    return to_window.Inverse()(to_window(place) + window_offset) - place;
  }
  Outline Transform(const Homography& in_window) const {
    return TransformPoints(shape.topology, outline, points,
                           to_window.Inverse() * in_window * to_window);
  }
};

Held Hold(const Editor& editor, const Shape& shape, PointSet points) {
  return {shape, OutlineAt(shape, editor.frame()), std::move(points), editor.ToWindow(shape)};
}

std::vector<Held> HoldSelectedPoints(const Editor& editor) {
  std::vector<Held> held;
  for (const Shape* shape : editor.EditableSelection()) {
    const PointSet& points = editor.selection.PointsOf(shape->id);
    if (!points.empty()) held.push_back(Hold(editor, *shape, points));
  }
  return held;
}

// Keys a new outline of each held shape on every move, always from what it was at the press.
class Reshape : public Gesture {
 public:
  using Change = std::function<Outline(const Held&, const Pointer&)>;
  Reshape(std::string label, std::vector<Held> held, Change change,
          std::function<void(Editor&)> on_click = {})
      : label_(std::move(label)),
        held_(std::move(held)),
        change_(std::move(change)),
        on_click_(std::move(on_click)) {}

  void Move(Editor& editor, const Pointer& pointer) override {
    for (const Held& held : held_) {
      editor.session().Draft(editor.Keyed(held.shape, change_(held, pointer)));
    }
  }

  void Finish(Editor& editor) override {
    if (editor.session().drafting()) {
      editor.Commit(label_);
    } else if (on_click_) {
      on_click_(editor);
    }
  }

 private:
  std::string label_;
  std::vector<Held> held_;
  Change change_;
  std::function<void(Editor&)> on_click_;
};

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

// Box and lasso selection.
class Enclose : public Gesture {
 public:
  Enclose(const Pointer& press, bool lasso) : press_(press), lasso_(lasso), path_{press.position} {}

  void Move(Editor& /*editor*/, const Pointer& pointer) override {
    const Vec2 from = press_.position;
    const Vec2 to = pointer.position;
    if (lasso_) {
      path_.push_back(to);
    } else {
      path_ = {from, {to.x, from.y}, to, {from.x, to.y}};
    }
  }

  void Finish(Editor& editor) override {
    if (!press_.shift) editor.selection.ClearPoints();
    // Other shapes' points are taken only if the selected shapes have none inside.
    bool found = false;
    for (const Shape* shape : editor.EditableSelection()) found |= Select(editor, *shape);
    if (found) return;
    const std::vector<Id> before = editor.selection.shapes;
    for (const Shape& shape : editor.project().shapes) {
      if (editor.CanEdit(shape)) found |= Select(editor, shape);
    }
    if (!found || press_.shift) return;
    for (const Id id : before) std::erase(editor.selection.shapes, id);
  }

  void Draw(Strokes& strokes) const override {
    strokes.Polyline(path_, true, 2.5, MakeRgba(0, 0, 0, 110));
    strokes.Polyline(path_, true, 1, MakeRgba(255, 255, 255));
  }

 private:
  bool Contains(Vec2 place) const {
    bool inside = false;
    for (size_t i = 0; i < path_.size(); ++i) {
      const Vec2 a = path_[i] - place;
      const Vec2 b = path_[(i + 1) % path_.size()] - place;
      if ((a.y > 0) != (b.y > 0) && (Cross(a, b) > 0) == (b.y > 0)) inside = !inside;
    }
    return inside;
  }

  bool Select(Editor& editor, const Shape& shape) const {
    const Outline outline = Transformed(OutlineAt(shape, editor.frame()), editor.ToWindow(shape));
    bool found = false;
    for (int point = 0; point < shape.topology.num_points; ++point) {
      if (!Contains(outline.controls[PositionControl(shape.topology, point)])) continue;
      editor.selection.Add(shape.id, point);
      found = true;
    }
    return found;
  }

  Pointer press_;
  bool lasso_;
  std::vector<Vec2> path_;
};

// Shift keeps a move level or upright.
Reshape::Change Translate(Vec2 from) {
  return [from](const Held& held, const Pointer& pointer) {
    Vec2 offset = pointer.position - from;
    if (pointer.shift) (std::abs(offset.x) > std::abs(offset.y) ? offset.y : offset.x) = 0;
    return held.Transform(Homography::Translation(offset));
  };
}

Reshape::Change PullFeather(Vec2 from) {
  return [from](const Held& held, const Pointer& pointer) {
    const Topology& topology = held.shape.topology;
    const Vec2 place = held.outline.controls[PositionControl(topology, *held.points.begin())];
    return MoveFeather(topology, held.outline, held.points,
                       held.Offset(place, pointer.position - from));
  };
}

Reshape::Change DragIntelligently(const Editor& editor, Vec2 from) {
  // Prepared at the first move, so that a mere click costs nothing.
  const auto drags = std::make_shared<std::map<Id, IntelligentDrag>>();
  return [&editor, drags, from](const Held& held, const Pointer& pointer) {
    const Id id = held.shape.id;
    if (!drags->contains(id)) {
      const PointSet pins = editor.pins.contains(id) ? editor.pins.at(id) : PointSet{};
      const std::vector<int> pinned(pins.begin(), pins.end());
      std::vector<int> dragged;
      std::ranges::set_difference(held.points, pins, std::back_inserter(dragged));
      if (dragged.empty()) throw Error("a pinned point stays put; press P to free it");
      drags->try_emplace(id, *editor.session().snapshot(), held.shape, editor.frame(), dragged,
                         pinned);
    }
    const Homography to_image = editor.ToWindow().Inverse();
    return drags->at(id).Step(to_image(pointer.position) - to_image(from));
  };
}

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
    return std::make_unique<Reshape>("Intelligent drag", std::move(held),
                                     DragIntelligently(editor, press.position), select_alone);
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
  return std::make_unique<Enclose>(pointer, editor.tool == Tool::kLasso);
}

}  // namespace rotofold
