#include "editor/window/panels.h"
#include "editor/window/widgets.h"
#include "project/edit_shape.h"
#include "project/evaluate.h"

namespace rotofold {
namespace {

// The frames of `count` cells: the stretch that an edit on this frame would change.
std::vector<int> FilmstripFrames(const Editor& editor, int count) {
  const FrameRange shot = editor.playhead.shot();
  count = std::min(count, shot.size());
  FrameRange span = shot;
  if (const Shape* shape = editor.ActiveShape()) {
    const auto& scrub = editor.latent.scrub();
    const int frame = scrub ? scrub->frame() : editor.frame();
    const FrameRange life = Lifetime(*shape, shot);
    if (life.Contains(frame)) span = ReachOfKey(*shape, frame, life);
  }
  if (span.size() < count) {
    span.first =
        std::clamp(span.first - (count - span.size()) / 2, shot.first, shot.last - count + 1);
    span.last = span.first + count - 1;
  }
  std::vector<int> frames(count);
  for (int i = 0; i < count; ++i) {
    frames[i] = span.first + int(std::int64_t{i} * (span.size() - 1) / std::max(count - 1, 1));
  }
  return frames;
}

// Each cell follows the active shape. It frames the shape as solved, so a scrub does not shake it.
void DrawCell(Ui& ui, Box cell, int frame) {
  Editor& editor = ui.editor();
  const Shape* shape = editor.ActiveShape();
  const bool shown = shape && !shape->keys.empty() && IsVisible(editor.project(), *shape, frame);
  const Size size = editor.shot().size;
  Viewport crop;
  crop.Layout(cell, size, editor.shot().pixel_aspect);
  if (shown) crop.Frame(BoundingBox(WorldOutline(editor.project(), *shape, frame).controls));

  PaintBox(cell, kWellColor);
  if (const Picture picture = editor.feed().Thumbnail(frame)) {
    ui.painter.Plate(cell,
                     crop.ToWindow() * Homography::Scaling({1.0 * size.width, 1.0 * size.height}),
                     picture, {}, editor.view);
  }
  if (shown) {
    Strokes strokes(editor.scale);
    strokes.Curve(shape->topology,
                  Transformed(editor.ShownOutline(*shape, frame), crop.ToWindow()).controls, 1.3,
                  MakeRgba(shape->color));
    ui.painter.Draw(cell, std::move(strokes));
  }

  const bool present = frame == editor.frame();
  const bool key = shape && FindKey(*shape, frame);
  const std::string number = std::to_string(frame);
  const Vec2 tag = TextExtent(number, Font::kSmall) + Vec2{Scaled(8), Scaled(2)};
  PaintBox({cell.min, cell.min + tag}, key ? kKeyColor : Faded(kWellColor, 0.75));
  PaintText(cell.min + 0.5 * tag, {0.5, 0.5}, number, key ? kWellColor : kTextColor, Font::kSmall);
  ImGui::PushID(frame);
  Surface("cell", cell);
  ImGui::PopID();
  if (ImGui::IsItemActivated()) editor.playhead.Seek(frame);
  if (present || ImGui::IsItemHovered()) {
    ImGui::GetWindowDrawList()->AddRect(ToIm(cell.min), ToIm(cell.max),
                                        present ? kAccentColor : kDimColor, 0, 0, Scaled(2));
  }
}

class FilmstripPanel : public Panel {
 public:
  void Draw(Ui& ui) override {
    constexpr double kCellAspect = 1.5;
    constexpr int kMostCells = 24;
    Editor& editor = ui.editor();
    const Box area = RemainingArea();
    const int count =
        std::clamp(int(area.Extent().x / (kCellAspect * area.Extent().y)), 1, kMostCells);
    // Playback needs the reader more than the strip does.
    if (editor.playhead.direction() == 0) editor.thumbnails = FilmstripFrames(editor, count);
    const double gap = Scaled(3);
    const double step = (area.Extent().x + gap) / count;
    double x = area.min.x;
    for (const int frame : editor.thumbnails) {
      DrawCell(ui, {{std::floor(x), area.min.y}, {std::floor(x + step - gap), area.max.y}}, frame);
      x += step;
    }
  }
};

}  // namespace

std::unique_ptr<Panel> MakeFilmstripPanel() { return std::make_unique<FilmstripPanel>(); }

}  // namespace rotofold
