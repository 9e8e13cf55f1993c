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

}  // namespace rotofold
