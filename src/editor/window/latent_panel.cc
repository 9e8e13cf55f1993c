#include "editor/window/panels.h"
#include "editor/window/widgets.h"

namespace rotofold {
namespace {

// Between the latent space and the square in which it is drawn.
Homography MapToWindow(const LatentMap& map, Box square) {
  const double zoom = square.Extent().x / map.bounds.Extent().x;
  return Homography::Translation(square.min) * Homography::Scaling({zoom, zoom}) *
         Homography::Translation(-map.bounds.min);
}

// The pointer's latent point. It catches on a key's, and on the frame's own, so that both can be
// had exactly.
Vec2 LatentUnderPointer(const LatentMap& map, Box square, int frame) {
  const Homography to_window = MapToWindow(map, square);
  const Vec2 pointer = {std::clamp(PointerPosition().x, square.min.x, square.max.x),
                        std::clamp(PointerPosition().y, square.min.y, square.max.y)};
  Vec2 latent = map.Constrain(to_window.Inverse()(pointer));
  const Vec2 free = to_window(latent);
  double nearest = Scaled(6);
  const auto consider = [&](Vec2 target) {
    if (Length(to_window(target) - free) >= nearest) return;
    nearest = Length(to_window(target) - free);
    latent = target;
  };
  consider(map.At(frame).latent);
  for (const Embedding& key : map.manifold.keys()) consider(key.latent);
  return latent;
}

void DrawPath(const Editor& editor, const LatentMap& map, const Homography& to_window,
              Strokes& strokes) {
  constexpr int kMostPoints = 2000;
  const std::optional<Scrub>& scrub = editor.latent.scrub();
  const int step = 1 + map.frames.size() / kMostPoints;
  std::vector<Vec2> path, moved;
  for (int frame = map.frames.first; frame <= map.frames.last; frame += step) {
    path.push_back(to_window(map.At(frame).latent));
    if (scrub && FrameRange{scrub->range().first - 1, scrub->range().last + 1}.Contains(frame)) {
      moved.push_back(to_window(scrub->LatentAt(frame)));
    }
  }
  strokes.Polyline(path, false, 1.2, MakeRgba(255, 255, 255, 110));
  if (path.size() <= 120) {
    for (const Vec2 place : path) strokes.Line(place, place, 3, MakeRgba(255, 255, 255, 170));
  }
  strokes.Polyline(moved, false, 1.8, Mix(kAccentColor, kTextColor, 0.3));
}

// Each key's thumbnail goes on whichever side is clear. In a crowd, the later ones go without.
std::vector<std::pair<int, Box>> PlaceThumbnails(const LatentMap& map, Box square) {
  constexpr size_t kMostTried = 100;
  const Homography to_window = MapToWindow(map, square);
  const std::vector<Embedding>& keys = map.manifold.keys();
  const size_t count = std::min(keys.size(), kMostTried);
  const Vec2 half = {Scaled(22), Scaled(21)};
  std::vector<std::pair<int, Box>> placed;
  for (size_t key = 0; key < count; ++key) {
    const Vec2 point = to_window(keys[key].latent);
    const Vec2 outward =
        point == square.Center() ? Vec2{0, -1} : Normalized(point - square.Center());
    for (const double turn : {0.0, 0.8, -0.8, 1.6, -1.6, 2.4, -2.4, 3.14}) {
      const Vec2 center = point + Scaled(35) * Homography::Rotation(turn)(outward);
      const Box box = {center - half, center + half};
      const Box crowded = {center - 2 * half, center + 2 * half};
      const bool clear =
          square.Contains(box.min) && square.Contains(box.max) &&
          std::ranges::none_of(
              placed, [&](auto& other) { return crowded.Contains(other.second.Center()); }) &&
          std::ranges::none_of(std::span(keys).first(count),
                               [&](auto& other) { return box.Contains(to_window(other.latent)); });
      if (!clear) continue;
      placed.emplace_back(key, box);
      break;
    }
  }
  return placed;
}

void DrawKeys(const LatentMap& map, Box square, Strokes& strokes) {
  const Homography to_window = MapToWindow(map, square);
  const std::vector<Embedding>& keys = map.manifold.keys();
  std::vector<bool> labelled(keys.size());
  for (const auto& [key, box] : PlaceThumbnails(map, square)) {
    const Box picture = {box.min, box.max - Vec2{0, Scaled(11)}};
    const Box extent = BoundingBox(keys[key].shape);
    const double zoom = std::min((picture.Extent().x - Scaled(4)) / extent.Extent().x,
                                 (picture.Extent().y - Scaled(4)) / extent.Extent().y);
    if (!std::isfinite(zoom)) continue;
    const Homography fit = Homography::Translation(picture.Center()) *
                           Homography::Scaling({zoom, zoom}) *
                           Homography::Translation(-extent.Center());
    PaintBox(box, Faded(kWellColor, 0.7), 4);
    strokes.Curve(map.shape.topology, Transformed({keys[key].shape}, fit).controls, 1,
                  MakeRgba(map.shape.color));
    const Vec2 point = to_window(keys[key].latent);
    strokes.Line(
        point,
        {std::clamp(point.x, box.min.x, box.max.x), std::clamp(point.y, box.min.y, box.max.y)}, 1,
        Faded(kKeyColor, 0.7));
    PaintText({box.Center().x, box.max.y}, {0.5, 1}, std::to_string(map.shape.keys[key].frame),
              kTextColor, Font::kSmall);
    labelled[key] = true;
  }
  for (size_t key = 0; key < keys.size(); ++key) {
    const Vec2 point = to_window(keys[key].latent);
    strokes.Disc(point, 7, kKeyColor);
    const bool hovered = Length(point - PointerPosition()) < Scaled(8);
    if (labelled[key] || (keys.size() > 40 && !hovered)) continue;
    PaintText(point + Vec2{Scaled(7), 0}, {0, 0.5}, std::to_string(map.shape.keys[key].frame),
              kTextColor, Font::kSmall);
  }
}

class LatentPanel : public Panel {
 public:
  void Draw(Ui& ui) override {
    Editor& editor = ui.editor();
    const Box area = RemainingArea();
    const std::shared_ptr<const LatentMap> map = editor.latent.map();
    const Shape* shape = editor.ActiveShape();
    if (!shape) {
      PaintPlaceholder(area, {"No shape selected", "The shapes that it takes are mapped here."});
    } else if (shape->keys.size() < 2) {
      PaintPlaceholder(area,
                       {"This needs a second key", "Go to a frame where the shape has changed,",
                        "and move its points to fit."});
    } else if (!map || map->shape.id != shape->id || (!map->CanScrub() && editor.latent.busy())) {
      PaintPlaceholder(area, {"Learning the shape..."});
    } else if (!map->CanScrub()) {
      PaintPlaceholder(area, {"This needs a key of another shape",
                              "The keys so far differ only in position,", "size and angle."});
    } else {
      const double half = std::floor(std::min(area.Extent().x, area.Extent().y) / 2);
      const Vec2 center = {std::floor(area.Center().x), std::floor(area.Center().y)};
      DrawMap(ui, map, {center - Vec2{half, half}, center + Vec2{half, half}});
    }
  }

 private:
  void DrawMap(Ui& ui, const std::shared_ptr<const LatentMap>& map, Box square) {
    Editor& editor = ui.editor();
    const int frame = editor.frame();
    const bool alive = map->frames.Contains(frame);
    Surface("map", square);
    if (ImGui::IsItemActivated()) holding_ = ImGui::IsMouseDown(ImGuiMouseButton_Left);
    // Esc or Enter in the middle of a drag ends it.
    if (!ImGui::IsItemActivated() && (!ImGui::IsItemActive() || !editor.latent.scrub())) {
      holding_ = false;
    }
    if (alive && holding_) {
      editor.playhead.Play(0);
      ui.workspace.Try([&] {
        editor.latent.Drag(editor.session(), map->shape.id, frame,
                           LatentUnderPointer(*map, square, frame));
      });
    } else if (alive && ImGui::IsItemHovered()) {
      editor.latent.hover = LatentUnderPointer(*map, square, frame);
    }

    ui.painter.HeatMap(
        square, {map->variance_size, Picture::Format::kGreyFloats, {map, map->variance.data()}});
    const Homography to_window = MapToWindow(*map, square);
    Strokes below(editor.scale), above(editor.scale);
    DrawPath(editor, *map, to_window, below);
    ui.painter.Draw(square, std::move(below));
    DrawKeys(*map, square, above);
    if (editor.latent.hover) above.Ring(to_window(*editor.latent.hover), 14, 1.5, kTextColor);
    if (alive) {
      const std::optional<Scrub>& scrub = editor.latent.scrub();
      if (scrub) above.Ring(to_window(map->At(frame).latent), 9, 1.2, kTextColor);
      above.Disc(to_window(scrub ? scrub->LatentAt(frame) : map->At(frame).latent), 11,
                 kAccentColor);
    }
    ui.painter.Draw(square, std::move(above));
    if (editor.latent.scrub()) return;
    PaintText({square.Center().x, square.max.y - Scaled(4)}, {0.5, 1},
              map->keys.size() == 2 ? "Drag along the line. A third key opens the map."
                                    : "Hover to preview. Drag to reshape this frame.",
              Faded(kTextColor, 0.6), Font::kSmall);
  }

  bool holding_ = false;
};

}  // namespace

std::unique_ptr<Panel> MakeLatentPanel() { return std::make_unique<LatentPanel>(); }

}  // namespace rotofold
