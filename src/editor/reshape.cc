#include "editor/reshape.h"

#include "engine/drag.h"
#include "project/evaluate.h"

namespace rotofold {
namespace {

class IntelligentReshape : public Reshape {
 public:
  IntelligentReshape(const Editor& editor, std::vector<Held> held, Vec2 from,
                     std::function<void(Editor&)> on_click)
      : Reshape("Intelligent drag", std::move(held),
                std::bind_front(&IntelligentReshape::Dragged, this), std::move(on_click)),
        editor_(editor),
        from_(from) {}

  // The key must not depend on how soon the artist let go.
  void Finish(Editor& editor) override {
    finishing_ = true;
    if (last_) Move(editor, *last_);
    Reshape::Finish(editor);
  }

 private:
  Outline Dragged(const Held& held, const Pointer& pointer) {
    last_ = pointer;
    const Homography to_image = editor_.ToWindow().Inverse();
    const Vec2 offset = to_image(pointer.position) - to_image(from_);
    return finishing_ ? DragOf(held).Step(offset) : DragOf(held).QuickStep(offset);
  }

  // Prepared at the first move, so that a mere click costs nothing.
  const IntelligentDrag& DragOf(const Held& held) {
    const Id id = held.shape.id;
    if (!drags_.contains(id)) {
      const PointSet pins = editor_.pins.contains(id) ? editor_.pins.at(id) : PointSet{};
      const std::vector<int> pinned(pins.begin(), pins.end());
      std::vector<int> dragged;
      std::ranges::set_difference(held.points, pins, std::back_inserter(dragged));
      if (dragged.empty()) throw Error("a pinned point stays put; press P to free it");
      // The viewer's picture, since decoding a movie's frame again can take a second.
      const int frame = editor_.frame();
      drags_.try_emplace(id, *editor_.session().snapshot(),
                         AsPlate(editor_.feed().Find(frame), frame), held.shape, frame, dragged,
                         pinned, editor_.latent.map().get());
    }
    return drags_.at(id);
  }

  const Editor& editor_;
  Vec2 from_;
  std::map<Id, IntelligentDrag> drags_;
  std::optional<Pointer> last_;
  bool finishing_ = false;
};

}  // namespace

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

std::unique_ptr<Gesture> DragIntelligently(const Editor& editor, std::vector<Held> held, Vec2 from,
                                           std::function<void(Editor&)> on_click) {
  return std::make_unique<IntelligentReshape>(editor, std::move(held), from, std::move(on_click));
}

}  // namespace rotofold
