#include "editor/overlay.h"

#include "project/edit_shape.h"
#include "project/evaluate.h"

namespace rotofold {
namespace {

constexpr Rgba kWhite = MakeRgba(255, 255, 255);
constexpr Rgba kShadow = MakeRgba(0, 0, 0, 120);
constexpr Rgba kPinColor = MakeRgba(255, 84, 84);
constexpr Rgba kGhostColor = MakeRgba(140, 255, 220);
constexpr Rgba kEarlierColor = MakeRgba(90, 170, 255);
constexpr Rgba kLaterColor = MakeRgba(255, 130, 90);

// Each is carried into the present frame's pose, so that it shows the change of shape alone.
void DrawOnionSkins(const Editor& editor, const Shape& shape, Strokes& strokes) {
  constexpr int kSkins = 3;
  const int now = editor.frame();
  const FrameRange life = Lifetime(shape, editor.shot().frames);
  const FrameRange keys = ReachOfKey(shape, now, life);
  const std::vector<Vec2> present =
      Transformed(WorldOutline(editor.project(), shape, now), editor.ToWindow()).controls;
  for (const int end : {keys.first, keys.last}) {
    const int reach = std::abs(end - now);
    for (int skin = 1; skin <= std::min(kSkins, reach); ++skin) {
      const int frame = now + (end - now) * skin / std::min(kSkins, reach);
      const Outline solved =
          Transformed(WorldOutline(editor.project(), shape, frame), editor.ToWindow());
      const Outline posed = Transformed(editor.OutlineInWindow(shape, frame),
                                        FitSimilarity(solved.controls, present).ToHomography());
      strokes.Curve(shape.topology, posed.controls, 1.2,
                    Faded(end < now ? kEarlierColor : kLaterColor, 0.95 - 0.2 * skin));
    }
  }
}

// A glow beneath the stretches of outline that the solver is unsure of.
void DrawDoubt(const Editor& editor, const Shape& shape, const Outline& outline, Strokes& strokes) {
  constexpr double kLowestShown = 0.3;
  const SolvedFrame* solved = FindSolvedFrame(shape, editor.frame());
  if (!solved || solved->doubt.empty() || FindKey(shape, editor.frame())) return;
  const Topology& topology = shape.topology;
  for (int segment = 0; segment < topology.NumSegments(); ++segment) {
    const Cubic cubic = SegmentCubic(topology, outline.controls, segment);
    const int steps = std::max(StepsForTolerance(cubic, 0.5), 3);
    for (int step = 0; step < steps; ++step) {
      const double doubt =
          std::lerp(solved->doubt[segment], solved->doubt[(segment + 1) % topology.num_points],
                    (step + 0.5) / steps);
      const double level = DoubtLevel(doubt, editor.shot().size);
      if (level < kLowestShown) continue;
      strokes.Line(PointOn(cubic, double(step) / steps), PointOn(cubic, (step + 1.0) / steps),
                   3 + 5 * level, DoubtColor(0.65 + 0.35 * level));
    }
  }
}

void DrawCurves(const Shape& shape, const Outline& outline, bool selected, bool hovered,
                Strokes& strokes) {
  const Rgba color = MakeRgba(shape.color);
  if (!selected) {
    if (!shape.locked) strokes.Curve(shape.topology, outline.controls, 2.6, Faded(kShadow, 0.7));
    strokes.Curve(shape.topology, outline.controls, hovered ? 2 : 1.2,
                  Faded(color, shape.locked ? 0.4 : 0.85));
    return;
  }
  if (!outline.feather.empty()) {
    std::vector<Vec2> feather = outline.controls;
    for (size_t i = 0; i < feather.size(); ++i) feather[i] += outline.feather[i];
    strokes.Curve(shape.topology, feather, 1, Faded(color, 0.5));
  }
  if (shape.topology.basis == Basis::kBSpline) {
    strokes.Polyline(outline.controls, shape.topology.closed, 1, Faded(kWhite, 0.25));
  }
  strokes.Curve(shape.topology, outline.controls, 3, kShadow);
  strokes.Curve(shape.topology, outline.controls, hovered ? 2.2 : 1.5, color);
}

void DrawHandles(const Editor& editor, const Shape& shape, const Outline& outline, const Hit& hover,
                 Strokes& strokes) {
  const Rgba color = MakeRgba(shape.color);
  const auto pins = editor.pins.find(shape.id);
  const bool on_key = FindKey(shape, editor.frame()) != nullptr;
  for (int point = 0; point < shape.topology.num_points; ++point) {
    const int base = PositionControl(shape.topology, point);
    const Vec2 place = outline.controls[base];
    const bool selected = editor.selection.Has(shape.id, point);
    const auto growth = [&](Hit::Kind kind, int control = 0) {
      const bool under = hover.kind == kind && hover.shape == shape.id && hover.point == point;
      return under && hover.control == control ? 3 : 0;
    };
    if (!outline.feather.empty() && StandsClear(editor, place + outline.feather[base], place)) {
      strokes.Line(place, place + outline.feather[base], 1, Faded(color, 0.5));
      strokes.Ring(place + outline.feather[base], 6 + growth(Hit::Kind::kFeather), 1.5, color);
    }
    for (int i = 1; selected && i < shape.topology.ControlsPerPoint(); ++i) {
      const Vec2 handle = outline.controls[base + i];
      if (!StandsClear(editor, handle, place)) continue;
      strokes.Line(place, handle, 1, Faded(kWhite, 0.75));
      strokes.Disc(handle, 4 + growth(Hit::Kind::kTangent, base + i), kWhite);
    }
    if (pins != editor.pins.end() && pins->second.contains(point)) {
      strokes.Ring(place, 14, 2, kPinColor);
    }
    // Square on a key, round between keys.
    const double size = (selected ? 6 : 5) + growth(Hit::Kind::kPoint);
    (strokes.*(on_key ? &Strokes::Square : &Strokes::Disc))(place, size, selected ? kWhite : color);
  }
}

void DrawPen(const Editor& editor, std::optional<Vec2> pointer, Strokes& strokes) {
  Pen pen = *editor.pen;
  const int placed = pen.size();
  const bool closes = pointer && ClosesPen(editor, *pointer);
  if (pointer && !closes && !editor.gesture()) pen.AddPoint(editor.ToWindow().Inverse()(*pointer));
  Topology topology = pen.topology();
  // A B-spline changes as it closes, so it is shown closed from the start.
  topology.closed &= pen.CanFinish() && (closes || topology.basis == Basis::kBSpline);
  const std::vector<Vec2> controls = Transformed(pen.outline(), editor.ToWindow()).controls;
  if (topology.basis == Basis::kBSpline) {
    strokes.Polyline(controls, topology.closed, 1, Faded(kWhite, 0.3));
  } else {
    const std::array tangent = {controls[3 * placed - 2], controls[3 * placed - 1]};
    strokes.Polyline(tangent, false, 1, Faded(kWhite, 0.75));
    for (const Vec2 handle : tangent) strokes.Disc(handle, 4, kWhite);
  }
  strokes.Curve(topology, controls, 3, kShadow);
  strokes.Curve(topology, controls, 1.5, kWhite);
  for (int point = 0; point < placed; ++point) {
    strokes.Square(controls[PositionControl(topology, point)], 5, kWhite);
  }
  if (closes) strokes.Ring(*pointer, 18, 1.5, kWhite);
}

void DrawGhost(const Editor& editor, const Shape& shape, Strokes& strokes) {
  const std::shared_ptr<const LatentMap> map = editor.latent.map();
  if (!editor.latent.hover || !map || map->shape.id != shape.id) return;
  const std::optional<Scrub>& scrub = editor.latent.scrub();
  if (scrub && scrub->LatentAt(scrub->frame()) == map->Constrain(*editor.latent.hover)) return;
  if (!map->CanScrub() || !map->frames.Contains(editor.frame())) return;
  const Outline ghost = Transformed(
      OutlineAtLatent(editor.project(), *map, editor.frame(), map->Constrain(*editor.latent.hover)),
      editor.ToWindow(shape));
  strokes.Curve(map->shape.topology, ghost.controls, 4, kShadow);
  strokes.Curve(map->shape.topology, ghost.controls, 2, kGhostColor);
}

}  // namespace

Strokes BuildOverlay(const Editor& editor, std::optional<Vec2> pointer, const Hit& hover) {
  Strokes strokes(editor.scale);
  const Project& project = editor.project();
  std::vector<std::pair<const Shape*, Outline>> selected;
  for (const Shape& shape : project.shapes) {
    if (!editor.view.outlines || shape.keys.empty()) continue;
    if (!IsVisible(project, shape, editor.frame())) continue;
    Outline outline = editor.OutlineInWindow(shape, editor.frame());
    if (editor.selection.Has(shape.id)) {
      selected.emplace_back(&shape, std::move(outline));
    } else {
      DrawCurves(shape, outline, false, hover.shape == shape.id, strokes);
    }
  }
  const bool scrubbing = editor.latent.scrub().has_value();
  for (const auto& [shape, outline] : selected) {
    const bool active = shape->id == editor.selection.Active();
    if (active && (editor.view.onion_skins || scrubbing)) DrawOnionSkins(editor, *shape, strokes);
    if (editor.view.doubt && !scrubbing) DrawDoubt(editor, *shape, outline, strokes);
    const bool hovered = hover.kind == Hit::Kind::kCurve && hover.shape == shape->id;
    DrawCurves(*shape, outline, true, hovered, strokes);
    if (editor.CanEdit(*shape) && editor.playhead.direction() == 0) {
      DrawHandles(editor, *shape, outline, hover, strokes);
    }
    if (active) DrawGhost(editor, *shape, strokes);
  }
  const std::optional<TransformBox> box = TransformBox::Of(editor);
  if (box && editor.view.outlines) box->Draw(strokes);
  if (editor.pen) DrawPen(editor, pointer, strokes);
  if (editor.gesture()) editor.gesture()->Draw(strokes);
  return strokes;
}

}  // namespace rotofold
