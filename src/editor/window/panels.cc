#include "editor/window/panels.h"

namespace rotofold {

std::vector<PanelEntry> MakePanels() {
  std::vector<PanelEntry> panels;
  panels.push_back({"Viewer", Area::kViewer, MakeViewerPanel()});
  panels.push_back({"Filmstrip", Area::kFilmstrip, MakeFilmstripPanel()});
  panels.push_back({"Timeline", Area::kTimeline, MakeTimelinePanel()});
  panels.push_back({"Manifold", Area::kSideTop, MakeLatentPanel()});
  panels.push_back({"3D", Area::kSideTop, MakeLiftPanel()});
  panels.push_back({"Shapes", Area::kSideMiddle, MakeShapesPanel()});
  panels.push_back({"Properties", Area::kSideBottom, MakePropertiesPanel()});
  return panels;
}

}  // namespace rotofold
