#include "editor/enclose.h"

#include "editor/editor.h"
#include "evidence/polyline.h"

namespace rotofold {
namespace {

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
  bool Select(Editor& editor, const Shape& shape) const {
    const Outline outline = editor.OutlineInWindow(shape, editor.frame());
    const Polyline loop = {path_};
    bool found = false;
    for (int point = 0; point < shape.topology.num_points; ++point) {
      if (!Encloses(loop, outline.controls[PositionControl(shape.topology, point)])) continue;
      editor.selection.Add(shape.id, point);
      found = true;
    }
    return found;
  }

  Pointer press_;
  bool lasso_;
  std::vector<Vec2> path_;
};

}  // namespace

std::unique_ptr<Gesture> StartEnclosing(const Pointer& press, bool lasso) {
  return std::make_unique<Enclose>(press, lasso);
}

}  // namespace rotofold
