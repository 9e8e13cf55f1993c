#pragma once

#include "editor/window/ui.h"

// What frames the panels. Each of the bars fills the present ImGui window.

namespace rotofold {

void DrawMenus(Ui& ui);
void DrawToolbar(Ui& ui);
void DrawStatusBar(Ui& ui);
// Stacked upward from `corner`, their bottom left.
void DrawNotices(Ui& ui, Vec2 corner);

void DrawStartScreen(Ui& ui);
void DrawHelpSheet();

}  // namespace rotofold
