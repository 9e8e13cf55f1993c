#pragma once

#include <functional>
#include <string>
#include <vector>

#include "editor/window/painter.h"
#include "editor/workspace.h"

namespace rotofold {

// What each view is given while a frame is built.
struct Ui {
  Workspace& workspace;
  Painter& painter;
  std::string key;                // The chord that was pressed, for dialogs; mostly empty.
  bool pointer_resting = false;   // Long enough for a tooltip.
  std::filesystem::path dropped;  // A file that was dropped on the window, for dialogs.
  std::vector<std::function<void()>> posted;

  // Only while a project is open, as it is for every panel.
  Editor& editor() const { return *workspace.editor(); }
  // Runs `change` once the frame is built, so that no view sees the document shift under it. What
  // it throws is shown.
  void Post(std::function<void()> change) { posted.push_back(std::move(change)); }
};

}  // namespace rotofold
