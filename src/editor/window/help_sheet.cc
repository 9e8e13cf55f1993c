#include "editor/actions.h"
#include "editor/window/bars.h"
#include "editor/window/widgets.h"

namespace rotofold {
namespace {

void HelpRow(std::string_view keys, std::string_view effect) {
  const float start = ImGui::GetCursorPosX();
  Label(keys, kAccentColor, Font::kSmall);
  ImGui::SameLine();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), start + Scaled(132)));
  Label(effect, kTextColor, Font::kSmall);
}

void HelpSection(std::string_view menu) {
  Label(menu, kTextColor, Font::kBold);
  for (const Action& action : Actions()) {
    if (action.menu != menu || action.keys.empty()) continue;
    std::string keys;
    for (const char letter : action.keys) keys += letter == ' ' ? " or " : std::string(1, letter);
    HelpRow(keys, action.label);
  }
  ImGui::Dummy({0, Scaled(8)});
}

}  // namespace

void DrawHelpSheet() {
  // Sections fill columns of about this many lines.
  constexpr int kColumnLines = 31;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {Scaled(6), Scaled(3)});
  ImGui::BeginGroup();
  Label("Pointer", kTextColor, Font::kBold);
  for (const PointerHelp& help : PointerGestures()) HelpRow(help.gesture, help.effect);
  ImGui::Dummy({0, Scaled(8)});
  auto lines = std::ssize(PointerGestures());
  std::string_view menu;
  for (const Action& action : Actions()) {
    if (std::exchange(menu, action.menu) == action.menu) continue;
    const auto length = std::ranges::count(Actions(), menu, &Action::menu);
    if (lines + length > kColumnLines) {
      ImGui::EndGroup();
      ImGui::SameLine(0, Scaled(24));
      ImGui::BeginGroup();
      lines = 0;
    }
    HelpSection(menu);
    lines += length;
  }
  ImGui::EndGroup();
  ImGui::PopStyleVar();
}

}  // namespace rotofold
