#pragma once

#include <memory>

#include "editor/window/ui.h"

namespace rotofold {

class Panel {
 public:
  virtual ~Panel() = default;
  // Fills the present ImGui window.
  virtual void Draw(Ui& ui) = 0;
};

// The parts of the window. Panels that share one are its tabs.
enum class Area { kViewer, kFilmstrip, kTimeline, kSideTop, kSideMiddle, kSideBottom };

struct PanelEntry {
  const char* title;
  Area area;
  std::unique_ptr<Panel> panel;
};

// Made anew for each project.
std::vector<PanelEntry> MakePanels();

std::unique_ptr<Panel> MakeViewerPanel();
std::unique_ptr<Panel> MakeFilmstripPanel();
std::unique_ptr<Panel> MakeTimelinePanel();
std::unique_ptr<Panel> MakeLatentPanel();
std::unique_ptr<Panel> MakeLiftPanel();
std::unique_ptr<Panel> MakeShapesPanel();
std::unique_ptr<Panel> MakePropertiesPanel();

}  // namespace rotofold
