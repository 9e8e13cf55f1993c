#include "editor/actions.h"

#include <ranges>

namespace rotofold {

bool Action::HasKey(std::string_view chord) const {
  return std::ranges::any_of(std::views::split(keys, ' '),
                             [&](auto key) { return std::ranges::equal(key, chord); });
}

bool Action::Enabled(const Workspace& workspace) const {
  using enum Needs;
  const Editor* editor = workspace.editor();
  if (needs >= kProject && !editor) return false;
  if (needs >= kFreeHands && (editor->gesture() || editor->session().drafting())) return false;
  if (needs >= kShape && !editor->ActiveShape()) return false;
  if (needs >= kEditable && editor->EditableSelection().empty()) return false;
  return !possible || possible(workspace);
}

void Action::Run(Workspace& workspace) const {
  if (Enabled(workspace)) workspace.Try([&] { run(workspace); });
}

const Action& FindAction(std::string_view label) {
  const auto found = std::ranges::find(Actions(), label, &Action::label);
  if (found == Actions().end()) throw Error("there is no action \"{}\"", label);
  return *found;
}

void PressKey(Workspace& workspace, std::string_view chord, bool repeated) {
  for (const Action& action : Actions()) {
    if (action.HasKey(chord) && (action.repeats || !repeated)) return action.Run(workspace);
  }
}

bool LeavesField(Field field, std::string_view chord) {
  static const std::set<std::string_view> editing = {
      "Ctrl+A", "Ctrl+C", "Ctrl+V", "Ctrl+Y", "Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+Left", "Ctrl+Right"};
  const std::string_view key = chord.starts_with("Shift+") ? chord.substr(6) : chord;
  const bool command =
      chord.starts_with("Ctrl+") || chord.starts_with("Alt+") || (key.size() > 1 && key[0] == 'F');
  const bool word = key == "Space" || (key.size() == 1 && 'A' <= key[0] && key[0] <= 'Z');
  if (editing.contains(chord) || !(command || (word && field == Field::kNumber))) return false;
  return std::ranges::any_of(Actions(), [&](const Action& action) { return action.HasKey(chord); });
}

}  // namespace rotofold
