#include "editor/transform_box.h"

#include <numbers>

#include "editor/editor.h"
#include "project/evaluate.h"

namespace rotofold {
namespace {

constexpr double kMargin = 16;  // Keeps the grips clear of the points.
constexpr double kGripReach = 7;
constexpr double kRotateReach = 26;
constexpr std::array<Vec2, 8> kSides = {
    {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {0, -1}, {1, 0}, {0, 1}, {-1, 0}}};

// A factor of nothing would flatten the points for good.
double Ratio(double now, double before) {
  constexpr double kLeast = 0.01;
  if (std::abs(before) < 1) return 1;
  return std::copysign(std::max(std::abs(now / before), kLeast), now / before);
}

}  // namespace

std::optional<TransformBox> TransformBox::Of(const Editor& editor) {
  const bool selects = editor.tool == Tool::kSelect || editor.tool == Tool::kLasso;
  if (!selects || !editor.view.transform_box || editor.selection.PointCount() < 2) return {};
  Box box;
  for (const Shape* shape : editor.EditableSelection()) {
    const Outline outline = editor.ShownOutline(*shape, editor.frame());
    for (const int point : editor.selection.PointsOf(shape->id)) {
      box.Extend(editor.ToWindow()(outline.controls[PositionControl(shape->topology, point)]));
    }
  }
  if (box.empty()) return {};
  const Vec2 margin = editor.scale * Vec2{kMargin, kMargin};
  const std::optional<Vec2>& pivot = editor.selection.pivot;
  return TransformBox{{box.min - margin, box.max + margin},
                      pivot ? editor.ToWindow()(*pivot) : box.Center(),
                      editor.scale};
}

Vec2 TransformBox::Corner(Vec2 side) const {
  return box.Center() + 0.5 * Vec2{side.x * box.Extent().x, side.y * box.Extent().y};
}

std::optional<TransformBox::Grip> TransformBox::GripAt(Vec2 position) const {
  const auto near = [&](Vec2 place, double reach) {
    return Length(position - place) <= scale * reach;
  };
  if (near(pivot, kGripReach)) return Grip{Grip::Kind::kPivot};
  for (const Vec2 side : kSides) {
    if (near(Corner(side), kGripReach)) return Grip{Grip::Kind::kScale, side};
  }
  if (box.Contains(position)) return Grip{Grip::Kind::kMove};
  for (const Vec2 side : std::span(kSides).first(4)) {
    if (near(Corner(side), kRotateReach)) return Grip{Grip::Kind::kRotate, side};
  }
  return {};
}

Homography TransformBox::Drag(Grip grip, Vec2 from, const Pointer& to) const {
  const Vec2 before = from - pivot;
  const Vec2 now = to.position - pivot;
  Homography change;
  if (grip.kind == Grip::Kind::kRotate) {
    constexpr double kStep = std::numbers::pi / 12;
    const double angle = std::atan2(Cross(before, now), Dot(before, now));
    change = Homography::Rotation(to.shift ? kStep * std::round(angle / kStep) : angle);
  } else if (to.shift) {
    const double factor = Ratio(Dot(now, Normalized(before)), Length(before));
    change = Homography::Scaling({factor, factor});
  } else {
    change = Homography::Scaling({grip.side.x == 0 ? 1 : Ratio(now.x, before.x),
                                  grip.side.y == 0 ? 1 : Ratio(now.y, before.y)});
  }
  return Homography::Translation(pivot) * change * Homography::Translation(-pivot);
}

void TransformBox::Draw(Strokes& strokes) const {
  constexpr Rgba kColor = MakeRgba(235, 235, 235);
  const std::array corners = {Corner(kSides[0]), Corner(kSides[1]), Corner(kSides[2]),
                              Corner(kSides[3])};
  strokes.Polyline(corners, true, 1, Faded(kColor, 0.55));
  for (const Vec2 side : kSides) strokes.Square(Corner(side), 5, kColor);
  strokes.Ring(pivot, 10, 1.2, kColor);
  for (const Vec2 arm : {Vec2{9 * scale, 0}, Vec2{0, 9 * scale}}) {
    strokes.Line(pivot - arm, pivot + arm, 1, kColor);
  }
}

}  // namespace rotofold
