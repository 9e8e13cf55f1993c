#include "editor/picking.h"

#include "editor/editor.h"

namespace rotofold {
namespace {

constexpr double kPointReach = 8;
constexpr double kCurveReach = 6;

Hit PickHandle(const Editor& editor, Vec2 position) {
  Hit best;
  double nearest = kPointReach * editor.scale;
  const auto consider = [&](Vec2 place, const Hit& hit) {
    if (Length(place - position) >= nearest) return;
    nearest = Length(place - position);
    best = hit;
  };
  for (const Shape* shape : editor.EditableSelection()) {
    const Outline outline = editor.OutlineInWindow(*shape, editor.frame());
    for (int point = 0; point < shape->topology.num_points; ++point) {
      const int base = PositionControl(shape->topology, point);
      const Vec2 place = outline.controls[base];
      consider(place, {Hit::Kind::kPoint, shape->id, point});
      if (!outline.feather.empty() && StandsClear(editor, place + outline.feather[base], place)) {
        consider(place + outline.feather[base], {Hit::Kind::kFeather, shape->id, point});
      }
      if (!editor.selection.Has(shape->id, point)) continue;
      for (int control = base + 1; control < base + shape->topology.ControlsPerPoint(); ++control) {
        if (!StandsClear(editor, outline.controls[control], place)) continue;
        consider(outline.controls[control], {Hit::Kind::kTangent, shape->id, point, control});
      }
    }
  }
  return best;
}

}  // namespace

bool StandsClear(const Editor& editor, Vec2 handle, Vec2 point) {
  return Length(handle - point) > 4 * editor.scale;
}

bool ClosesPen(const Editor& editor, Vec2 position) {
  const std::optional<Pen>& pen = editor.pen;
  if (!pen || !pen->CanFinish()) return false;
  const int end = pen->topology().closed ? 0 : pen->size() - 1;
  return Length(editor.ToWindow()(pen->Position(end)) - position) < kPointReach * editor.scale;
}

Hit PickCurve(const Editor& editor, Vec2 position) {
  const double reach = kCurveReach * editor.scale;
  Hit best;
  double lowest = INFINITY;
  for (const Shape& shape : editor.project().shapes) {
    if (!editor.CanEdit(shape) || shape.topology.NumSegments() == 0) continue;
    const std::vector<Vec2> controls = editor.OutlineInWindow(shape, editor.frame()).controls;
    const Box bounds = BoundingBox(controls);
    const Vec2 margin = {reach, reach};
    if (!Box{bounds.min - margin, bounds.max + margin}.Contains(position)) continue;
    const CurvePlace place = NearestPlace(shape.topology, controls, position);
    const double distance = Length(PositionStencil(shape.topology, place)(controls) - position);
    const double rank = distance + (editor.selection.Has(shape.id) ? 0 : reach);
    if (distance > reach || rank > lowest) continue;
    lowest = rank;
    best = {.kind = Hit::Kind::kCurve, .shape = shape.id, .place = place};
  }
  return best;
}

Hit Pick(const Editor& editor, Vec2 position) {
  if (!editor.view.outlines) return {};
  if (const Hit handle = PickHandle(editor, position); handle.kind != Hit::Kind::kNothing) {
    return handle;
  }
  const std::optional<TransformBox> box = TransformBox::Of(editor);
  if (const auto grip = box ? box->GripAt(position) : std::nullopt) {
    return {.kind = Hit::Kind::kBox, .grip = *grip};
  }
  return PickCurve(editor, position);
}

}  // namespace rotofold
