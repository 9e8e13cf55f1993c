#include "editor/actions.h"
#include "editor/window/bars.h"
#include "editor/window/widgets.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;

// A file's name over its folder. Returns whether it was clicked.
bool FileRow(const char* glyph, const std::string& name, const std::string& detail, float width) {
  ImGui::PushID((name + detail).c_str());
  const bool clicked = ImGui::InvisibleButton("file", {width, Scaled(44)});
  ImGui::PopID();
  const Box box = {FromIm(ImGui::GetItemRectMin()), FromIm(ImGui::GetItemRectMax())};
  PaintBox(box, ImGui::IsItemHovered() ? kLineColor : kPanelColor, 4);
  ImGui::PushClipRect(ToIm(box.min), ToIm(box.max), true);
  PaintText({box.min.x + Scaled(22), box.Center().y}, {0.5, 0.5}, glyph, kDimColor);
  PaintText(box.min + Vec2{Scaled(44), Scaled(6)}, {}, name, kTextColor);
  PaintText(box.min + Vec2{Scaled(44), Scaled(24)}, {}, detail, kDimColor, Font::kSmall);
  ImGui::PopClipRect();
  return clicked;
}

void Section(const char* title) {
  ImGui::Dummy({0, Scaled(18)});
  Label(title, kDimColor, Font::kSmall);
}

void DrawOrphans(Ui& ui, float width) {
  Workspace& workspace = ui.workspace;
  if (!workspace.orphans().empty()) Section("UNSAVED WORK");
  for (const Orphan& orphan : workspace.orphans()) {
    const auto age = std::chrono::duration_cast<std::chrono::minutes>(
        fs::file_time_type::clock::now() - orphan.time);
    const std::string name =
        orphan.origin.file.empty() ? "Untitled" : orphan.origin.file.filename().string();
    ImGui::PushID(&orphan);
    if (FileRow(icon::kWarning, "Recover " + name,
                fmt::format("Autosaved {} h {} min ago", age.count() / 60, age.count() % 60),
                width - Scaled(50))) {
      ui.Post([&workspace, orphan] { workspace.Recover(orphan); });
    }
    ImGui::SameLine();
    if (FlatButton(icon::kTrash, false, Scaled(44))) ImGui::OpenPopup("delete");
    if (ImGui::BeginPopup("delete")) {
      if (ImGui::MenuItem("Delete this autosave for good")) {
        ui.Post([&workspace, orphan] { workspace.DeleteOrphan(orphan); });
      }
      ImGui::EndPopup();
    }
    ImGui::PopID();
  }
}

}  // namespace

void DrawStartScreen(Ui& ui) {
  Workspace& workspace = ui.workspace;
  const Box area = RemainingArea();
  const float width = std::min(Scaled(520), float(area.Extent().x));
  ImGui::SetCursorScreenPos(ToIm(
      {std::floor(area.Center().x - width / 2), std::floor(area.min.y + 0.16 * area.Extent().y)}));
  ImGui::BeginGroup();
  Label("Rotofold", kTextColor, Font::kTitle);
  Label("Draw a few keys. The rest of the shot follows.", kDimColor);
  ImGui::Dummy({0, Scaled(18)});
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {Scaled(16), Scaled(9)});
  if (AccentButton("Open footage or a project...")) workspace.dialog = Dialog::kOpen;
  Tooltip(ui, "A movie, an image sequence, a project, or splines",
          FindAction("Open...").FirstKey());
  ImGui::SameLine(0, Scaled(14));
  ImGui::AlignTextToFramePadding();
  Label("or drop one on this window", kDimColor);
  ImGui::PopStyleVar();
  DrawOrphans(ui, width);
  if (!workspace.preferences.recent.empty()) Section("RECENT");
  for (const fs::path file : workspace.preferences.recent) {
    if (FileRow(icon::kFile, file.filename().string(), file.parent_path().string(), width)) {
      ui.Post([&workspace, file] { workspace.Open(file); });
    }
  }
  ImGui::EndGroup();
}

}  // namespace rotofold
