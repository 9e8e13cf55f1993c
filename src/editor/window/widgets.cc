#include "editor/window/widgets.h"

#include <imgui_stdlib.h>

#include "editor/actions.h"
#include "editor/window/imgui_version.h"

namespace rotofold {

Box RemainingArea() {
  const Vec2 from = FromIm(ImGui::GetCursorScreenPos());
  const ImVec2 size = ImGui::GetContentRegionAvail();
  return {from, from + Vec2{std::max(size.x, 1.0F), std::max(size.y, 1.0F)}};
}

void Surface(const char* id, Box area) {
  ImGui::SetCursorScreenPos(ToIm(area.min));
  ImGui::InvisibleButton(id, ToIm({std::max(area.Extent().x, 1.0), std::max(area.Extent().y, 1.0)}),
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle);
}

void Label(std::string_view text, Rgba color, Font font) {
  NoteLetters(text);
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::PushFont(GetFont(font));
  ImGui::TextUnformatted(text.data(), text.data() + text.size());
  ImGui::PopFont();
  ImGui::PopStyleColor();
}

void WrappedLabel(std::string_view text, Rgba color, float width) {
  ImGui::PushTextWrapPos(width > 0 ? ImGui::GetCursorPosX() + width : 0);
  Label(text, color);
  ImGui::PopTextWrapPos();
}

Vec2 TextExtent(std::string_view text, Font font) {
  NoteLetters(text);
  ImGui::PushFont(GetFont(font));
  const ImVec2 extent = ImGui::CalcTextSize(text.data(), text.data() + text.size());
  ImGui::PopFont();
  return FromIm(extent);
}

void PaintText(Vec2 anchor, Vec2 align, std::string_view text, Rgba color, Font font) {
  const Vec2 extent = TextExtent(text, font);
  ImGui::PushFont(GetFont(font));
  ImGui::GetWindowDrawList()->AddText(ToIm(anchor - Vec2{align.x * extent.x, align.y * extent.y}),
                                      color, text.data(), text.data() + text.size());
  ImGui::PopFont();
}

void PaintBox(Box box, Rgba color, float rounding) {
  ImGui::GetWindowDrawList()->AddRectFilled(ToIm(box.min), ToIm(box.max), color, Scaled(rounding));
}

void PaintCaption(Vec2 anchor, Vec2 align, std::string_view text, Rgba color) {
  const Vec2 extent = TextExtent(text) + Vec2{Scaled(20), Scaled(10)};
  const Vec2 from = anchor - Vec2{align.x * extent.x, align.y * extent.y};
  PaintBox({from, from + extent}, Faded(kWellColor, 0.85), 5);
  PaintText(from + 0.5 * extent, {0.5, 0.5}, text, color);
}

void PaintPlaceholder(Box area, std::initializer_list<std::string_view> lines) {
  const double step = Scaled(20);
  Vec2 at = area.Center() - Vec2{0, step * double(lines.size() - 1) / 2};
  for (const std::string_view& line : lines) {
    const bool heading = &line == lines.begin();
    PaintText(at, {0.5, 0.5}, line, heading ? kTextColor : kDimColor);
    at.y += step;
  }
}

void Tooltip(const Ui& ui, std::string_view text, std::string_view key) {
  if (!ui.pointer_resting || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) return;
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {Scaled(9), Scaled(6)});
  ImGui::BeginTooltip();
  WrappedLabel(text, kTextColor, Scaled(340));
  if (!key.empty()) {
    ImGui::SameLine(0, Scaled(12));
    Label(key, kAccentColor);
  }
  ImGui::EndTooltip();
  ImGui::PopStyleVar();
}

namespace {

bool IsChecked(const Ui& ui, const Action& action) {
  return action.checked && ui.workspace.editor() && action.checked(ui.editor());
}

}  // namespace

void ActionMenuItem(Ui& ui, std::string_view label) {
  const Action& action = FindAction(label);
  std::string text(label);
  if (const Editor* editor = ui.workspace.editor()) {
    const History& history = editor->session().history();
    if (label == "Undo" && history.CanUndo()) text += ": " + history.UndoLabel();
    if (label == "Redo" && history.CanRedo()) text += ": " + history.RedoLabel();
  }
  if (ImGui::MenuItem(text.c_str(), std::string(action.FirstKey()).c_str(), IsChecked(ui, action),
                      action.Enabled(ui.workspace))) {
    ui.Post([&] { action.Run(ui.workspace); });
  }
}

void ActionButton(Ui& ui, std::string_view label, const char* text, float side) {
  const Action& action = FindAction(label);
  // Buttons would otherwise blink with every drag in the viewer.
  const Editor* editor = ui.workspace.editor();
  const bool held = editor && (editor->gesture() || editor->session().drafting());
  ImGui::PushID(&action);
  ImGui::BeginDisabled(!held && !action.Enabled(ui.workspace));
  if (FlatButton(text, IsChecked(ui, action), side)) ui.Post([&] { action.Run(ui.workspace); });
  ImGui::EndDisabled();
  ImGui::PopID();
  Tooltip(ui, label, action.FirstKey());
}

bool FlatButton(const char* text, bool on, float side) {
  ImGui::PushStyleColor(ImGuiCol_Button, on ? Faded(kAccentColor, 0.16) : 0);
  ImGui::PushStyleColor(ImGuiCol_Text, on ? kAccentColor : MakeRgba(196, 196, 196));
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {side > 0 ? 0 : padding.x, padding.y});
  const bool pressed = ImGui::Button(text, {side, side});
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(2);
  return pressed;
}

bool AccentButton(const char* text, float width) {
  ImGui::PushStyleColor(ImGuiCol_Button, Mix(kAccentColor, kWellColor, 0.12));
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, kAccentColor);
  ImGui::PushStyleColor(ImGuiCol_ButtonActive, Mix(kAccentColor, kTextColor, 0.3));
  ImGui::PushStyleColor(ImGuiCol_Text, kWellColor);
  const bool pressed = ImGui::Button(text, {width, 0});
  ImGui::PopStyleColor(4);
  return pressed;
}

void Divider() {
  ImGui::SameLine(0, Scaled(7));
  const Vec2 at = FromIm(ImGui::GetCursorScreenPos());
  PaintBox({at + Vec2{0, Scaled(3)}, at + Vec2{1, ImGui::GetFrameHeight() - Scaled(3)}},
           kLineColor);
  ImGui::SameLine(0, Scaled(15));
}

void AlignRight(float width) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                       std::max(ImGui::GetContentRegionAvail().x - width, 0.0F));
}

void FormRow(const char* name) {
  const float start = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  Label(name, MakeRgba(170, 170, 170));
  ImGui::SameLine();
  ImGui::SetCursorPosX(start + Scaled(104));
  ImGui::SetNextItemWidth(-FLT_MIN);
}

bool TextField(const char* id, std::string& text, ImGuiInputTextFlags flags) {
  const bool changed = ImGui::InputText(id, &text, flags);
  MarkAsTextField();
  NoteLetters(text);
  return changed;
}

bool Choice(const char* name, int& index, std::span<const char* const> choices) {
  FormRow(name);
  ImGui::PushID(name);
  const bool changed = ImGui::Combo("##choice", &index, choices.data(), int(choices.size()), 16);
  ImGui::PopID();
  return changed;
}

int DialogButtons(const Ui& ui, std::initializer_list<const char*> labels) {
  const float width = Scaled(104);
  const int count = int(labels.size());
  ImGui::Dummy({0, Scaled(4)});
  ImGui::Dummy({0, 0});
  AlignRight(float(count) * width + float(count - 1) * ImGui::GetStyle().ItemSpacing.x);
  int pressed = ui.key == "Enter" ? 0 : (ui.key == "Esc" ? count - 1 : -1);
  for (int i = 0; i < count; ++i) {
    if (i > 0) ImGui::SameLine();
    const char* label = labels.begin()[i];
    if (i == 0 ? AccentButton(label, width) : ImGui::Button(label, {width, 0})) pressed = i;
  }
  return pressed;
}

}  // namespace rotofold
