#include "editor/reshape.h"

#include "engine/drag.h"
#include "project/evaluate.h"

namespace rotofold {

Vec2 Held::Offset(Vec2 place, Vec2 window_offset) const {
  return to_window.Inverse()(to_window(place) + window_offset) - place;
}

Outline Held::Transform(const Homography& in_window) const {
  return TransformPoints(shape.topology, outline, points,
                         to_window.Inverse() * in_window * to_window);
}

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

void Reshape::Move(Editor& editor, const Pointer& pointer) {
  for (const Held& held : held_) {
    editor.session().Draft(editor.Keyed(held.shape, change_(held, pointer)));
  }
}

void Reshape::Finish(Editor& editor) {
  if (editor.session().drafting()) {
    editor.Commit(label_);
  } else if (on_click_) {
    on_click_(editor);
  }
}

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
      drags->try_emplace(id, *editor.session().snapshot(), editor.session().shot(), held.shape,
                         editor.frame(), dragged, pinned);
    }
    const Homography to_image = editor.ToWindow().Inverse();
    return drags->at(id).Step(to_image(pointer.position) - to_image(from));
  };
}

}  // namespace rotofold
