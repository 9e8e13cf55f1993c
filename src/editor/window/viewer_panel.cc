#include "editor/actions.h"
#include "editor/overlay.h"
#include "editor/window/panels.h"
#include "editor/window/widgets.h"
#include "engine/suggest.h"
#include "project/evaluate.h"

namespace rotofold {
namespace {

// Whether the active shape has been tracked so far past its keys that it is unlikely to be right.
bool IsLost(const Editor& editor) {
  const Shape* shape = editor.ActiveShape();
  const SolvedFrame* solved = shape ? FindSolvedFrame(*shape, editor.frame()) : nullptr;
  if (!solved || !editor.view.doubt || editor.playhead.direction() != 0) return false;
  const FrameRange keyed = {shape->keys.front().frame, shape->keys.back().frame};
  return !keyed.Contains(editor.frame()) &&
         DoubtLevel(FrameDoubt(*solved), editor.shot().size) == 1;
}

// What the artist may not realise, or should do next.
std::string Hint(const Editor& editor) {
  if (editor.feed().Failed(editor.frame())) return "This frame of the footage cannot be read";
  if (const auto& scrub = editor.latent.scrub()) {
    return fmt::format("Enter keys this shape on frame {}.  Esc cancels.", scrub->frame());
  }
  if (editor.pen) {
    return editor.pen->topology().closed ? "Click the first point, or press Enter, to close"
                                         : "Press Enter to finish the stroke";
  }
  if (editor.tool == Tool::kBezier) return "Click for a corner, or drag for a smooth point";
  if (Draws(editor.tool)) return "Click to place points";
  if (editor.ripple) {
    return fmt::format("Ripple: edits reach every key from {} to {}", editor.playhead.range().first,
                       editor.playhead.range().last);
  }
  if (IsLost(editor)) {
    return fmt::format(
        "Far from a key.  {} goes to the frame to key first, and {} restores the key's shape.",
        FindAction("Go to suggested key").FirstKey(),
        FindAction("Shape like nearest key").FirstKey());
  }
  return {};
}

ImGuiMouseCursor CursorFor(const Hit& hit) {
  if (hit.kind != Hit::Kind::kBox) return ImGuiMouseCursor_Arrow;
  const Vec2 side = hit.grip.side;
  if (hit.grip.kind == TransformBox::Grip::Kind::kMove) return ImGuiMouseCursor_Arrow;
  if (hit.grip.kind != TransformBox::Grip::Kind::kScale) return ImGuiMouseCursor_Hand;
  if (side.x == 0) return ImGuiMouseCursor_ResizeNS;
  if (side.y == 0) return ImGuiMouseCursor_ResizeEW;
  return side.x == side.y ? ImGuiMouseCursor_ResizeNWSE : ImGuiMouseCursor_ResizeNESW;
}

void GradeSlider(Ui& ui, const char* format, float& value, float low, float high) {
  ImGui::SetNextItemWidth(Scaled(96));
  ImGui::PushID(format);
  ImGui::SliderFloat("##grade", &value, low, high, format,
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  ImGui::PopID();
  if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) value = 1;
  Tooltip(ui, "For viewing only. Right click resets it.");
}

void DrawOptions(Ui& ui) {
  Editor& editor = ui.editor();
  for (const char* mode : {"Footage", "Matte", "Overlay", "Cut-out"}) {
    ActionButton(ui, mode, mode);
    ImGui::SameLine(0, Scaled(2));
  }
  Divider();
  GradeSlider(ui, "Gain %.2f", editor.view.gain, 1.0F / 16, 16);
  ImGui::SameLine();
  GradeSlider(ui, "Gamma %.2f", editor.view.gamma, 0.25F, 4);
  Divider();
  const std::array<std::pair<const char*, const char*>, 4> switches = {
      {{"Outlines", icon::kVisible},
       {"Tint doubtful stretches", icon::kWarning},
       {"Onion skins", icon::kOnion},
       {"Stabilise on shape", icon::kCrosshairs}}};
  for (const auto& [label, glyph] : switches) {
    ActionButton(ui, label, glyph);
    ImGui::SameLine(0, Scaled(2));
  }
  AlignRight(Scaled(92));
  ActionButton(ui, "Actual pixels",
               fmt::format("{:.0f}%###zoom", 100 * editor.viewport.zoom()).c_str());
  AlignRight(Scaled(30));
  ActionButton(ui, "Fit", icon::kFit);
}

void DrawContextMenu(Ui& ui) {
  if (!ImGui::BeginPopup("menu")) return;
  for (const std::string_view label :
       {"Smooth", "Cusp", "Shape like nearest key", "Grow feather", "Remove feather", "Pin or free",
        "", "Set key", "Delete key", "", "Select all points", "Copy", "Paste", "Delete"}) {
    label.empty() ? ImGui::Separator() : ActionMenuItem(ui, label);
  }
  ImGui::EndPopup();
}

class ViewerPanel : public Panel {
 public:
  void Draw(Ui& ui) override {
    Editor& editor = ui.editor();
    DrawOptions(ui);
    const Vec2 corner = FromIm(ImGui::GetWindowPos());
    const Box area = {{corner.x, ImGui::GetCursorScreenPos().y},
                      corner + FromIm(ImGui::GetWindowSize())};
    editor.scale = Scaled(1);
    editor.viewport.Layout(area, editor.shot().size, editor.shot().pixel_aspect);
    ImGui::PushClipRect(ToIm(area.min), ToIm(area.max), false);
    Surface("image", area);
    const bool hovered = ImGui::IsItemHovered();
    // At once and not posted, so that a drag is drawn in the frame in which it moves.
    ui.workspace.Try([&] { TakeInput(editor, hovered); });

    const bool picks = hovered && !editor.gesture() && !Draws(editor.tool) && !panning_;
    const Hit hover = picks ? Pick(editor, PointerPosition()) : Hit{};
    if (picks) ImGui::SetMouseCursor(CursorFor(hover));
    DrawImage(ui, area);
    ui.painter.Draw(
        area,
        BuildOverlay(editor, hovered ? std::optional(PointerPosition()) : std::nullopt, hover));
    DrawCaptions(ui, area);
    ImGui::PopClipRect();
    DrawContextMenu(ui);
  }

 private:
  void TakeInput(Editor& editor, bool hovered) {
    const ImGuiIO& io = ImGui::GetIO();
    const Pointer pointer = {PointerPosition(), io.KeyShift, io.KeyCtrl, io.KeyAlt};
    if (hovered && io.MouseWheel != 0 && !editor.gesture()) {
      editor.viewport.Zoom(std::pow(1.2, io.MouseWheel), pointer.position);
    }
    if (hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Right)) ImGui::OpenPopup("menu");
    if (ImGui::IsItemActivated()) {
      panning_ = !ImGui::IsMouseDown(ImGuiMouseButton_Left) || (pointer.alt && !pointer.ctrl);
      if (!panning_) editor.Press(pointer);
    } else if (!ImGui::IsItemActive()) {
      panning_ = false;
      editor.Release();
    } else if (io.MouseDelta.x != 0 || io.MouseDelta.y != 0) {
      panning_ ? editor.viewport.Pan(FromIm(io.MouseDelta)) : editor.Move(pointer);
    }
  }

  void DrawImage(Ui& ui, Box area) {
    const Editor& editor = ui.editor();
    // Until a frame has been read the last one stays up, which flickers less than a blank.
    if (const Picture picture = editor.feed().Find(editor.frame())) {
      shown_ = picture;
    } else if (editor.feed().Ready(editor.frame())) {
      shown_ = blank_;
    }
    const Size size = editor.shot().size;
    PaintBox(area, kWellColor);
    ui.painter.Plate(area,
                     editor.ToWindow() * Homography::Scaling({1.0 * size.width, 1.0 * size.height}),
                     shown_, editor.matte(), editor.view);
  }

  static void DrawCaptions(Ui& ui, Box area) {
    const Editor& editor = ui.editor();
    const Vec2 top = {area.Center().x, area.min.y + Scaled(10)};
    const Shape* shape = editor.ActiveShape();
    if (const std::string hint = Hint(editor); !hint.empty()) {
      PaintCaption(top, {0.5, 0}, hint);
    } else if (shape && shape->solution.empty() && !FindKey(*shape, editor.frame())) {
      PaintCaption(top, {0.5, 0},
                   fmt::format("This shape only interpolates its keys.  {} solves it.",
                               FindAction("Solve shape").FirstKey()));
    }
    if (!editor.feed().Ready(editor.frame())) {
      PaintCaption({area.min.x + Scaled(10), top.y}, {0, 0},
                   fmt::format("Reading frame {}", editor.frame()), kDimColor);
    }
  }

  const Picture blank_ = BytePicture(Image({1, 1}, 3));
  Picture shown_ = blank_;
  bool panning_ = false;
};

}  // namespace

std::unique_ptr<Panel> MakeViewerPanel() { return std::make_unique<ViewerPanel>(); }

}  // namespace rotofold
