#include "editor/actions.h"
#include "editor/window/bars.h"
#include "editor/window/widgets.h"

namespace rotofold {
namespace {

struct Section {
  std::string_view title;
  std::vector<std::pair<std::string, std::string_view>> rows;  // What to press, and its effect.
};

std::vector<Section> Sections() {
  std::vector<Section> sections = {{"Pointer"}};
  for (const auto& [gesture, effect] : PointerGestures())
    sections[0].rows.emplace_back(gesture, effect);
  for (const Action& action : Actions()) {
    if (action.keys.empty()) continue;
    if (sections.back().title != action.menu) sections.push_back({action.menu});
    std::string keys;
    for (const char letter : action.keys) keys += letter == ' ' ? " or " : std::string(1, letter);
    sections.back().rows.emplace_back(keys, action.label);
  }
  return sections;
}

void DrawSection(const Section& section) {
  Label(section.title, kTextColor, Font::kBold);
  ImGui::BeginGroup();
  for (const auto& [keys, effect] : section.rows) Label(keys, kAccentColor, Font::kSmall);
  ImGui::EndGroup();
  ImGui::SameLine(0, Scaled(10));
  ImGui::BeginGroup();
  for (const auto& [keys, effect] : section.rows) Label(effect, kTextColor, Font::kSmall);
  ImGui::EndGroup();
  ImGui::Dummy({0, Scaled(8)});
}

}  // namespace

void DrawHelpSheet() {
  // Sections fill columns of about this many lines.
  constexpr size_t kColumnLines = 28;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {Scaled(6), Scaled(3)});
  ImGui::BeginGroup();
  size_t lines = 0;
  for (const Section& section : Sections()) {
    if (lines + section.rows.size() > kColumnLines) {
      ImGui::EndGroup();
      ImGui::SameLine(0, Scaled(16));
      ImGui::BeginGroup();
      lines = 0;
    }
    DrawSection(section);
    lines += section.rows.size();
  }
  ImGui::EndGroup();
  ImGui::PopStyleVar();
}

}  // namespace rotofold
