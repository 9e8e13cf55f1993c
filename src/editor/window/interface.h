#pragma once

#include "editor/window/dialogs.h"
#include "editor/window/panels.h"

namespace rotofold {

// Lays out the whole window. It needs an ImGui context, but no display and no OpenGL.
class Interface {
 public:
  explicit Interface(Workspace& workspace) : workspace_(workspace) {}

  struct Input {
    std::string key;  // A chord that was pressed, if any.
    bool repeated = false;
    bool pointer_resting = false;
    std::filesystem::path dropped;
  };
  // Between ImGui::NewFrame and ImGui::Render. Returns whether it changed something after drawing
  // it, so that another frame is needed.
  bool Draw(const Input& input);

 private:
  // Runs a hotkey, or ends the field that is in its way. Returns whether the key is still to run.
  bool TakeKey(const Input& input);
  // Returns the viewer's part of it.
  Box DrawPanels(Ui& ui, Box body);
  void DrawArea(Ui& ui, Area area, Box box);
  // Cuts a resizable strip off the right or the bottom of `box`.
  Box Split(Box& box, const char* name, bool from_right, float initial, float least);

  Workspace& workspace_;
  Painter painter_;
  Dialogs dialogs_;
  bool typed_ = false;  // In the field that is active.
  bool over_viewer_ = false;
  std::int64_t panels_project_ = -1;
  std::vector<PanelEntry> panels_;
  std::map<Area, const char*> front_tabs_;
};

}  // namespace rotofold
