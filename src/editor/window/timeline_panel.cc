#include "editor/window/panels.h"
#include "editor/window/widgets.h"
#include "engine/suggest.h"
#include "project/edit_shape.h"
#include "project/evaluate.h"
#include "project/gaps.h"

namespace rotofold {
namespace {

// A row of the timeline. Frame f covers [f, f + 1).
struct Track {
  Box box;
  double first = 0;
  double span = 1;

  double X(double frame) const { return box.min.x + (frame - first) / span * box.Extent().x; }
  double FrameAt(double x) const { return first + (x - box.min.x) / box.Extent().x * span; }
  int WholeFrameAt(double x) const { return int(std::floor(FrameAt(x))); }
  Box Cells(FrameRange range) const {
    return {{X(range.first), box.min.y},
            {std::max(X(range.last + 1), X(range.first) + 1), box.max.y}};
  }
  Vec2 Middle(int frame) const { return {X(frame + 0.5), box.Center().y}; }
  Track Rows(double from, double to) const {
    return {{{box.min.x, from}, {box.max.x, to}}, first, span};
  }
};

void DrawTransport(Ui& ui) {
  Editor& editor = ui.editor();
  const auto buttons = [&](std::initializer_list<std::pair<const char*, const char*>> row) {
    for (const auto& [label, text] : row) {
      ActionButton(ui, label, text);
      ImGui::SameLine(0, Scaled(2));
    }
  };
  int frame = editor.frame();
  ImGui::SetNextItemWidth(Scaled(70));
  ImGui::PushStyleColor(ImGuiCol_Text, kAccentColor);
  if (ImGui::InputInt("##frame", &frame, 0, 0, ImGuiInputTextFlags_AutoSelectAll)) {
    editor.playhead.Seek(frame);
  }
  ImGui::PopStyleColor();
  Tooltip(ui, "The present frame");
  ImGui::SameLine();
  buttons({{"First frame", icon::kFirst},
           {"Previous key", icon::kPreviousKey},
           {"Previous frame", icon::kPrevious},
           {"Play or stop", editor.playhead.direction() == 0 ? icon::kPlay : icon::kPause},
           {"Next frame", icon::kNext},
           {"Next key", icon::kNextKey},
           {"Last frame", icon::kLast}});
  Divider();
  buttons({{"Set in point", "In"}, {"Set out point", "Out"}});
  if (editor.playhead.HasRange()) buttons({{"Clear in and out", icon::kClose}});
  Divider();
  buttons({{"Set key", icon::kKey},
           {"Delete key", icon::kTrash},
           {"Lock frames", icon::kLock},
           {"Unlock frames", icon::kUnlock}});
  AlignRight(Scaled(180));
  buttons({{"Go to suggested key", (std::string(icon::kSuggest) + " Next to key").c_str()}});
  ActionButton(ui, "Solve shape", (std::string(icon::kMagic) + "  Solve").c_str());
}

void DrawRuler(const Editor& editor, const Track& ruler) {
  int step = 1;
  for (int i = 0; ruler.X(step) - ruler.X(0) < Scaled(56); ++i) {
    step = i % 3 == 1 ? step * 5 / 2 : step * 2;
  }
  const int minor = ruler.X(1) - ruler.X(0) >= Scaled(5) ? 1 : std::max(step / 5, 1);
  const double base = ruler.box.max.y;
  for (int frame = int(std::floor(ruler.first / minor)) * minor; ruler.X(frame) < ruler.box.max.x;
       frame += minor) {
    const double x = std::floor(ruler.Middle(frame).x);
    const bool major = frame % step == 0;
    PaintBox({{x, base - Scaled(major ? 10 : 6)}, {x + 1, base}}, major ? kDimColor : kLineColor);
    if (!major) continue;
    PaintText({x, ruler.box.min.y + Scaled(2)}, {0.5, 0}, std::to_string(frame), kDimColor,
              Font::kSmall);
  }
  for (const FrameRange held : editor.feed().HeldFrames()) {
    PaintBox(ruler.Rows(base - Scaled(2), base).Cells(held), MakeRgba(92, 128, 168));
  }
}

void PaintDiamond(Vec2 center, double radius, Rgba color) {
  ImGui::GetWindowDrawList()->AddQuadFilled(
      ToIm(center - Vec2{0, radius}), ToIm(center + Vec2{radius, 0}),
      ToIm(center + Vec2{0, radius}), ToIm(center - Vec2{radius, 0}), color);
}

// At most a bar for each pixel, which shows the worst of a few of its frames.
void DrawConfidence(const Editor& editor, const Shape& shape, const Track& strip) {
  constexpr int kMostSamples = 8;
  const int step = std::max(int(std::ceil(strip.span / strip.box.Extent().x)), 1);
  for (const SolvedGap& gap : shape.solution) {
    const FrameRange seen =
        Intersection(gap.Range(), {int(strip.first) - 1, int(strip.first + strip.span) + 1});
    for (int frame = seen.first; frame <= seen.last; frame += step) {
      const FrameRange bar = {frame, std::min(frame + step - 1, seen.last)};
      double doubt = 0;
      for (int at = bar.first; at <= bar.last; at += 1 + step / kMostSamples) {
        doubt = std::max(doubt, FrameDoubt((*gap.frames)[at - gap.first]));
      }
      const double level = DoubtLevel(doubt, editor.shot().size);
      Box cells = strip.Cells(bar);
      if (cells.Extent().x > Scaled(5)) cells.max.x -= 1;
      // Grey marks a preview, which the solver has yet to refine.
      const Rgba color = gap.inputs == 0 && !IsLocked(shape, frame) ? kDimColor : DoubtColor(level);
      PaintBox(cells, Faded(color, 0.16));
      cells.min.y = std::lerp(cells.min.y, cells.max.y, 0.7 * level);
      PaintBox(cells, Faded(color, 0.55 + 0.45 * level));
    }
  }
}

class TimelinePanel : public Panel {
 public:
  void Draw(Ui& ui) override {
    Editor& editor = ui.editor();
    DrawTransport(ui);
    Box area = RemainingArea();
    const double left = area.min.x;
    area.min.x = std::min(left + Scaled(76), area.max.x - 1);
    const FrameRange shot = editor.playhead.shot();
    span_ = std::min(span_, 1.0 * shot.size());
    if (editor.frame() != followed_) {
      first_ = std::clamp(first_, editor.frame() + 1 - span_, 1.0 * editor.frame());
    }
    first_ = std::clamp(first_, 1.0 * shot.first, shot.last + 1 - span_);
    const Track all = {area, first_, span_};
    const Track ruler = all.Rows(area.min.y, area.min.y + Scaled(27));
    const Track keys = all.Rows(ruler.box.max.y + 1, ruler.box.max.y + Scaled(22));
    const Track strip = all.Rows(keys.box.max.y + 1, std::max(area.max.y, keys.box.max.y + 8));
    PaintText({left, keys.box.Center().y}, {0, 0.5}, "Keys", kDimColor, Font::kSmall);
    PaintText({left, strip.box.Center().y}, {0, 0.5}, "Confidence", kDimColor, Font::kSmall);

    Surface("tracks", area);
    TakeInput(ui, all, keys);
    followed_ = editor.frame();
    // Keys and numbers on the end frames reach past the tracks.
    const Vec2 overhang = {Scaled(7), 0};
    ImGui::PushClipRect(ToIm(area.min - overhang), ToIm(area.max + overhang), false);
    for (const Track& row : {ruler, keys, strip}) PaintBox(row.box, kBarColor);
    DrawRuler(editor, ruler);
    if (const Shape* shape = editor.ActiveShape()) {
      DrawConfidence(editor, *shape, strip);
      DrawKeys(editor, *shape, keys);
    }
    DrawPlayhead(editor, all, ruler);
    ImGui::PopClipRect();
  }

 private:
  static std::optional<int> KeyUnderPointer(const Shape* shape, const Track& keys) {
    if (!shape || shape->keys.empty() || !keys.box.Contains(PointerPosition())) return {};
    const auto distance = [&](const ShapeKey& key) {
      return std::abs(keys.Middle(key.frame).x - PointerPosition().x);
    };
    const ShapeKey& nearest = *std::ranges::min_element(shape->keys, {}, distance);
    return distance(nearest) <= Scaled(7) ? std::optional(nearest.frame) : std::nullopt;
  }

  void TakeInput(Ui& ui, const Track& all, const Track& keys) {
    Editor& editor = ui.editor();
    const ImGuiIO& io = ImGui::GetIO();
    const double x = PointerPosition().x;
    const FrameRange shot = editor.playhead.shot();
    const int frame = std::clamp(all.WholeFrameAt(std::clamp(x, all.box.min.x, all.box.max.x)),
                                 shot.first, shot.last);
    const Shape* shape = editor.ActiveShape();
    const std::optional<int> key = KeyUnderPointer(shape, keys);
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
      span_ = std::clamp(span_ * std::pow(0.8, io.MouseWheel), std::min(8.0, 1.0 * shot.size()),
                         1.0 * shot.size());
      first_ = all.FrameAt(x) - (all.FrameAt(x) - first_) * span_ / all.span;
    }
    if (key && ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (ImGui::IsItemActivated() && key && ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
      drag_ = {*key, *key};
      editor.playhead.Seek(*key);
    }
    if (!ImGui::IsItemActive()) {
      const auto drag = std::exchange(drag_, std::nullopt);
      if (!drag || !shape || drag->first == drag->second) return;
      ui.Post([&editor, id = shape->id, from = drag->first, to = drag->second] {
        if (!editor.CanEdit(*editor.ActiveShape())) throw Error("this shape is locked or hidden");
        editor.EditShapes("Move key", {id},
                          [&](Shape s) { return MoveKey(std::move(s), from, to); });
        editor.playhead.Seek(to);
      });
    } else if (ImGui::IsMouseDown(ImGuiMouseButton_Middle)) {
      first_ -= io.MouseDelta.x / all.box.Extent().x * span_;
    } else if (!drag_) {
      editor.playhead.Play(0);
      editor.playhead.Seek(frame);
    } else if (ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
      drag_->second = frame;
    }
  }

  void DrawKeys(const Editor& editor, const Shape& shape, const Track& keys) {
    PaintBox(keys.Cells(Lifetime(shape, editor.playhead.shot())), MakeRgba(50, 50, 50));
    for (const FrameRange locked : shape.locked_ranges) {
      const Box cells = keys.Cells(locked);
      PaintBox(cells, MakeRgba(70, 78, 104));
      if (cells.Extent().x > Scaled(48))
        PaintText(cells.Center(), {0.5, 0.5}, icon::kLock, kTextColor);
    }
    if (advised_ != std::pair(editor.session().snapshot(), shape.id)) {
      advised_ = {editor.session().snapshot(), shape.id};
      advice_ = SuggestKeys(shape);
    }
    if (!advice_.empty()) {
      PaintText(keys.Middle(advice_[0].frame), {0.5, 0.5}, icon::kSuggest, DoubtColor(0.5));
    }
    double last_x = keys.box.min.x - Scaled(8);
    for (const ShapeKey& key : shape.keys) {
      const Vec2 at = keys.Middle(key.frame);
      if (at.x < last_x + 1 || at.x > keys.box.max.x + Scaled(8)) continue;
      PaintDiamond(at, Scaled(6.5), key.frame == editor.frame() ? kTextColor : kKeyColor);
      last_x = at.x;
    }
    if (drag_ && drag_->first != drag_->second) {
      PaintDiamond(keys.Middle(drag_->second), Scaled(6.5), kAccentColor);
      PaintText(keys.Middle(drag_->second) + Vec2{Scaled(10), 0}, {0, 0.5},
                std::to_string(drag_->second), kAccentColor, Font::kSmall);
    }
  }

  static void DrawPlayhead(const Editor& editor, const Track& all, const Track& ruler) {
    if (editor.playhead.HasRange()) {
      const Box range = all.Cells(editor.playhead.range());
      const Rgba shade = MakeRgba(12, 12, 12, 110);
      PaintBox({all.box.min, {range.min.x, range.max.y}}, shade);
      PaintBox({{range.max.x, range.min.y}, all.box.max}, shade);
      for (const double x : {range.min.x, range.max.x - Scaled(2)}) {
        PaintBox({{x, range.min.y}, {x + Scaled(2), range.max.y}}, kTextColor);
      }
    }
    const std::string number = std::to_string(editor.frame());
    const Vec2 half = 0.5 * TextExtent(number, Font::kSmall) + Vec2{Scaled(5), Scaled(2)};
    const double x = std::floor(all.Middle(editor.frame()).x);
    PaintBox({{x, all.box.min.y}, {x + Scaled(1.5), all.box.max.y}}, kAccentColor);
    const Vec2 tag = {std::max(std::min(x, all.box.max.x - half.x), all.box.min.x + half.x),
                      ruler.box.min.y + half.y};
    PaintBox({tag - half, tag + half}, kAccentColor, 3);
    PaintText(tag, {0.5, 0.5}, number, kWellColor, Font::kSmall);
  }

  double first_ = 0;
  double span_ = INFINITY;
  int followed_ = 0;
  std::optional<std::pair<int, int>> drag_;  // A key's frame, and where it has been dragged to.
  std::pair<std::shared_ptr<const Project>, Id> advised_;
  std::vector<Suggestion> advice_;
};

}  // namespace

std::unique_ptr<Panel> MakeTimelinePanel() { return std::make_unique<TimelinePanel>(); }

}  // namespace rotofold
