#pragma once

#include <span>
#include <string_view>

#include "editor/workspace.h"

// The one table behind the menus, the toolbars, the hotkeys and the help sheet.

namespace rotofold {

// What an action cannot do without. Each level takes in those before it.
enum class Needs {
  kNothing,
  kProject,    // Even in the middle of a gesture.
  kFreeHands,  // A project, and no gesture under way.
  kShape,      // A selected shape.
  kEditable,   // A selected shape that can be edited on this frame.
};

struct Action {
  std::string_view label;  // Unique: it also names the action.
  // Chords such as "Ctrl+Shift+Z", between spaces, with modifiers in the order Ctrl, Alt, Shift.
  std::string_view keys;
  Needs needs = Needs::kNothing;
  void (*run)(Workspace&) = nullptr;
  bool (*checked)(const Editor&) = nullptr;  // For a switch or a choice.
  bool (*possible)(const Workspace&) = nullptr;
  bool repeats = false;  // While its key is held down.
  std::string_view menu;
  bool starts_group = false;

  std::string_view FirstKey() const { return keys.substr(0, keys.find(' ')); }
  bool HasKey(std::string_view chord) const;
  bool Enabled(const Workspace& workspace) const;
  // If it is enabled. An error becomes a notice.
  void Run(Workspace& workspace) const;
};

// In the order of the menus.
std::span<const Action> Actions();
// Throws Error if there is none.
const Action& FindAction(std::string_view label);
// Runs the action that is bound to `chord`, if any.
void PressKey(Workspace& workspace, std::string_view chord, bool repeated = false);

// The field that is being typed in.
enum class Field { kNone, kText, kNumber };
// Whether `chord` is an action's, and of no use in that field, which it then ends.
bool LeavesField(Field field, std::string_view chord);

// What the pointer does, for the help sheet.
struct PointerHelp {
  std::string_view gesture;
  std::string_view effect;
};
std::span<const PointerHelp> PointerGestures();

}  // namespace rotofold
