#include "editor/window/interface.h"

#include "editor/actions.h"
#include "editor/window/bars.h"
#include "editor/window/imgui_version.h"
#include "editor/window/widgets.h"

namespace rotofold {
namespace {

constexpr float kSeam = 3;
constexpr ImGuiWindowFlags kFixed =
    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

void Region(const char* id, Box box, Rgba color, Vec2 padding, ImGuiWindowFlags flags,
            const std::function<void()>& draw) {
  if (box.Extent().x < 1 || box.Extent().y < 1) return;
  ImGui::SetCursorScreenPos(ToIm(box.min));
  ImGui::PushStyleColor(ImGuiCol_ChildBg, color);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ToIm(Scaled(1) * padding));
  const bool shown = ImGui::BeginChild(id, ToIm(box.Extent()), false,
                                       flags | ImGuiWindowFlags_AlwaysUseWindowPadding);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  if (shown) draw();
  ImGui::EndChild();
}

}  // namespace

bool Interface::Draw(const Input& input) {
  painter_.NewFrame();
  // A key that is held must not answer the dialog that follows too.
  Ui ui = {workspace_, painter_, input.repeated ? "" : input.key, input.pointer_resting,
           input.dropped};
  const bool in_dialog = workspace_.dialog != Dialog::kNone;
  const bool in_menu = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  const bool key_waits = !in_dialog && !in_menu && TakeKey(input);
  if (in_menu && !in_dialog && input.key == "Esc") ImGui::SetNextWindowFocus();

  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::Begin("Rotofold", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_MenuBar |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoBackground | kFixed);
  ImGui::PopStyleVar(3);
  if (ImGui::BeginMenuBar()) {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {Scaled(14), Scaled(7)});
    DrawMenus(ui);
    ImGui::PopStyleVar();
    ImGui::EndMenuBar();
  }
  Box body = RemainingArea();
  const Box status = {{0, body.max.y - std::round(Scaled(23))}, body.max};
  body.min.y += 1;
  body.max.y = status.min.y - 1;
  if (workspace_.editor()) {
    body = DrawPanels(ui, body);
  } else {
    panels_.clear();
    Region("start", body, 0, {}, 0, [&] { DrawStartScreen(ui); });
  }
  Region("status", status, kBarColor, {10, 5}, kFixed, [&] { DrawStatusBar(ui); });
  dialogs_.Draw(ui);
  ImGui::End();
  DrawNotices(ui, {body.min.x + Scaled(12), body.max.y - Scaled(12)});

  if (!input.key.empty() || ImGui::IsAnyMouseDown()) workspace_.NoteActivity();
  // Last, so that the field's own change is made first.
  if (key_waits) ui.Post([&] { PressKey(workspace_, input.key); });
  if (!in_dialog && !input.dropped.empty()) ui.Post([&] { workspace_.Open(input.dropped); });
  for (const std::function<void()>& change : ui.posted) workspace_.Try(change);
  return !ui.posted.empty();
}

bool Interface::TakeKey(const Input& input) {
  const Editor* editor = workspace_.editor();
  const bool was_over =
      std::exchange(over_viewer_, editor && editor->viewport.area().Contains(PointerPosition()));
  const Field field = ActiveField();
  if (field == Field::kNone) {
    typed_ = false;
    if (!input.key.empty()) PressKey(workspace_, input.key, input.repeated);
    return false;
  }
  const bool leaves = LeavesField(field, input.key);
  // Not before anything is typed: people click a field and then push the pointer out of the way.
  if (leaves || (typed_ && over_viewer_ && !was_over && !ImGui::IsAnyMouseDown())) LeaveField();
  typed_ |= !input.key.empty();
  return leaves;
}

Box Interface::DrawPanels(Ui& ui, Box body) {
  if (std::exchange(panels_project_, workspace_.projects_opened()) !=
      workspace_.projects_opened()) {
    panels_ = MakePanels();
  }
  Box side = Split(body, "side", true, 370, 260);
  const Box timeline = Split(body, "timeline", false, 112, 100);
  const Box filmstrip = Split(body, "filmstrip", false, 88, 0);
  const float side_height = float(side.Extent().y) / Scaled(1);
  const Box side_bottom = Split(side, "properties", false, 0.36F * side_height, 30);
  const Box side_middle = Split(side, "shapes", false, 0.17F * side_height, 30);
  const Box tools = {body.min, {body.min.x + std::round(Scaled(42)), body.max.y}};
  body.min.x = tools.max.x + 1;

  Region("tools", tools, kPanelColor, {5, 6}, kFixed, [&] { DrawToolbar(ui); });
  // The side goes first, so that the viewer shows a scrub in the frame in which it moves.
  ui.editor().latent.hover.reset();
  DrawArea(ui, Area::kSideTop, side);
  DrawArea(ui, Area::kSideMiddle, side_middle);
  DrawArea(ui, Area::kSideBottom, side_bottom);
  DrawArea(ui, Area::kTimeline, timeline);
  DrawArea(ui, Area::kViewer, body);
  DrawArea(ui, Area::kFilmstrip, filmstrip);
  return body;
}

Box Interface::Split(Box& box, const char* name, bool from_right, float initial, float least) {
  const auto along = [&](Vec2& v) -> double& { return from_right ? v.x : v.y; };
  const double most = std::max(along(box.max) - along(box.min) - Scaled(120), 0.0);
  std::map<std::string, float>& sizes = workspace_.preferences.panel_sizes;
  const double size = Scaled(sizes.contains(name) ? sizes[name] : initial);
  Box strip = box;
  along(strip.min) =
      along(box.max) - std::round(std::min(std::max<double>(size, Scaled(least)), most));
  along(box.max) = along(strip.min) - std::round(Scaled(kSeam));

  Box seam = strip;
  along(seam.max) = along(strip.min);
  along(seam.min) = along(box.max);
  Surface(name, seam);
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    ImGui::SetMouseCursor(from_right ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    PaintBox(seam, kDimColor);
  }
  Vec2 pointer = PointerPosition();
  if (ImGui::IsItemActive()) {
    sizes[name] = float(along(strip.max) - along(pointer)) / Scaled(1) - kSeam / 2;
  }
  return strip;
}

void Interface::DrawArea(Ui& ui, Area area, Box box) {
  std::vector<PanelEntry*> tabs;
  for (PanelEntry& entry : panels_) {
    if (entry.area == area) tabs.push_back(&entry);
  }
  const char*& front = front_tabs_.try_emplace(area, tabs.front()->title).first->second;
  const bool at_side = area >= Area::kSideTop;
  if (at_side || tabs.size() > 1) {
    const Box header = {box.min, {box.max.x, box.min.y + std::round(Scaled(25))}};
    box.min.y = header.max.y;
    PaintBox(header, kBarColor);
    double x = header.min.x;
    for (const PanelEntry* tab : tabs) {
      const Box label = {{x, header.min.y},
                         {x + TextExtent(tab->title, Font::kBold).x + Scaled(22), header.max.y}};
      Surface(tab->title, label);
      if (ImGui::IsItemActivated()) front = tab->title;
      if (tab->title == front) PaintBox(label, kPanelColor);
      PaintText(label.Center(), {0.5, 0.5}, tab->title,
                tab->title == front || ImGui::IsItemHovered() ? kTextColor : kDimColor,
                Font::kBold);
      x = label.max.x;
    }
  }
  Panel& panel = *(*std::ranges::find(tabs, front, &PanelEntry::title))->panel;
  const Vec2 padding = area == Area::kFilmstrip ? Vec2{4, 4} : Vec2{8, at_side ? 8.0 : 5.0};
  Region(front, box, kPanelColor, padding, area > Area::kSideTop ? 0 : kFixed,
         [&] { panel.Draw(ui); });
}

}  // namespace rotofold
