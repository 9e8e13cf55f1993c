#include "editor/window/dialogs.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "editor/window/bars.h"
#include "editor/window/widgets.h"
#include "plate/image_file.h"
#include "project/edit_project.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;

const char* TitleOf(Dialog dialog) {
  // In the order of Dialog.
  static constexpr std::array kTitles = {"",
                                         "Open footage or a project",
                                         "Save the project",
                                         "Locate the footage",
                                         "Import splines",
                                         "Export splines",
                                         "Export the 3D shape",
                                         "Render",
                                         "Choose a guide matte",
                                         "New shape from a guide matte",
                                         "Shot and colour space",
                                         "Preferences",
                                         "Keys and gestures",
                                         "Unsaved changes",
                                         "The file has changed",
                                         "Recover unsaved work"};
  static_assert(kTitles.size() == static_cast<size_t>(Dialog::kRecover) + 1);
  return kTitles[static_cast<int>(dialog)];
}

// The project's file, or for a new project one named after its footage and beside it.
fs::path HomeOf(const Workspace& workspace) {
  const Editor* editor = workspace.editor();
  if (editor && !editor->session().file().empty()) return editor->session().file();
  if (editor && !editor->project().plate.empty()) {
    fs::path plate = editor->project().plate;
    // Not among the frames of a sequence.
    if (IsImageName(plate) || !plate.has_filename()) plate = plate.parent_path();
    return plate.replace_extension(".json");
  }
  std::error_code error;
  const std::vector<std::string>& recent = workspace.preferences.recent;
  return (recent.empty() ? fs::current_path(error) : fs::path(recent[0]).parent_path()) /
         "roto.json";
}

// Nothing if the dialog does not ask for a file.
std::optional<FileBrowser::Options> BrowserFor(Dialog dialog, const fs::path& home) {
  const fs::path folder = home.parent_path();
  switch (dialog) {
    case Dialog::kOpen:
      return {{"Open", folder}};
    case Dialog::kLocateFootage:
    case Dialog::kChooseGuide:
    case Dialog::kShapeFromGuide:
      return {{"Choose", folder}};
    case Dialog::kImport:
      return {{"Import", folder, "", {".nk", ".gizmo", ".fxs", ".ssf"}}};
    case Dialog::kSaveAs:
      return {{"Save", folder, home.filename(), {".json"}, true}};
    case Dialog::kExport:
      return {{"Export", folder, home.stem(), {}, true}};
    case Dialog::kExportLifted:
      return {{"Export", folder, home.stem() += ".glb", {".glb", ".gltf", ".csv"}, true}};
    case Dialog::kRender:
      return {{"Render", folder, "render" / home.stem(), {}, true}};
    default:
      return {};
  }
}

void DrawUnsaved(Ui& ui) {
  Workspace& workspace = ui.workspace;
  WrappedLabel("Save the changes to this project first?");
  const int pressed = DialogButtons(ui, {"Save", "Don't save", "Cancel"});
  if (pressed == 0) ui.Post([&] { workspace.Save(); });
  if (pressed == 1) ui.Post([&] { workspace.DiscardAndContinue(); });
  if (pressed == 2) workspace.CancelDialog();
}

void DrawConflict(Ui& ui) {
  Workspace& workspace = ui.workspace;
  const fs::path file = ui.editor().session().file();
  WrappedLabel(file.filename().string() +
               " has been saved by another editor or program since you opened it. Overwriting it "
               "would lose that work.");
  const int pressed = DialogButtons(ui, {"Save as...", "Overwrite", "Cancel"});
  if (pressed == 0) workspace.dialog = Dialog::kSaveAs;
  if (pressed == 1) ui.Post([&workspace, file] { workspace.SaveAs(file, /*overwrite=*/true); });
  if (pressed == 2) workspace.CancelDialog();
}

void DrawRecover(Ui& ui) {
  Workspace& workspace = ui.workspace;
  const Orphan orphan = workspace.orphans().front();
  WrappedLabel("An editor that had this shot open ended without saving. Its work was autosaved.");
  const int pressed = DialogButtons(ui, {"Recover", "Delete it", "Not now"});
  if (pressed == 0) ui.Post([&workspace, orphan] { workspace.Recover(orphan); });
  if (pressed == 1) ui.Post([&workspace, orphan] { workspace.DeleteOrphan(orphan); });
  if (pressed == 2) workspace.CancelDialog();
}

void DrawPreferences(Ui& ui, Preferences& changed) {
  constexpr int kMostCacheMegabytes = 1 << 18;
  FormRow("Frame cache");
  ImGui::SliderInt("##cache", &changed.cache_megabytes, Preferences::kMinCacheMegabytes,
                   kMostCacheMegabytes, "%d MB",
                   ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  Tooltip(ui, "An HD frame takes 8 MB and a 4K frame 32 MB. Ctrl+click to type.");
  FormRow("Interface size");
  ImGui::SliderFloat("##scale", &changed.interface_scale, Preferences::kMinScale,
                     Preferences::kMaxScale, "%.2f", ImGuiSliderFlags_AlwaysClamp);
  Tooltip(ui, "On top of the desktop's own scaling");
  const int pressed = DialogButtons(ui, {"Apply", "Cancel"});
  if (pressed >= 0) ui.workspace.CancelDialog();
  if (pressed != 0) return;
  ui.workspace.preferences = changed;
  ui.Post([&workspace = ui.workspace] { workspace.SavePreferences(); });
}

void NumberRow(const char* name, std::optional<double>& setting, double present) {
  double value = setting.value_or(present);
  FormRow(name);
  ImGui::PushID(name);
  if (ImGui::InputDouble("##number", &value, 0, 0, "%.6g")) setting = value;
  ImGui::PopID();
}

}  // namespace

void Dialogs::Draw(Ui& ui) {
  const Dialog dialog = ui.workspace.dialog;
  if (std::exchange(shown_, dialog) != dialog && dialog != Dialog::kNone) {
    Prepare(ui);
    ImGui::OpenPopup(TitleOf(dialog));
    ui.key.clear();
  }
  if (dialog == Dialog::kNone) return;
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({display.x / 2, display.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  const float width = dialog == Dialog::kHelp ? 0 : Scaled(browser_ ? 680 : 460);
  ImGui::SetNextWindowSize({std::min(width, display.x), 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {Scaled(16), Scaled(14)});
  const bool open = ImGui::BeginPopupModal(
      TitleOf(dialog), nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize);
  ImGui::PopStyleVar();
  if (!open) return ImGui::OpenPopup(TitleOf(dialog));
  Label(TitleOf(dialog), kTextColor, Font::kBold);
  ImGui::Dummy({0, Scaled(4)});
  if (!problem_.empty()) WrappedLabel(problem_, kErrorColor);
  DrawBody(ui);
  ImGui::EndPopup();
}

void Dialogs::Prepare(Ui& ui) {
  problem_.clear();
  preferences_ = ui.workspace.preferences;
  if (shown_ == Dialog::kShotSettings) settings_ = ExtractShapes(ui.editor().project(), {});
  const fs::path home = HomeOf(ui.workspace);
  if (std::exchange(home_, home) != home) browsers_.clear();
  browser_ = nullptr;
  if (const std::optional<FileBrowser::Options> options = BrowserFor(shown_, home)) {
    const auto [entry, is_new] = browsers_.try_emplace(shown_, *options);
    browser_ = &entry->second;
    if (!is_new) browser_->Reopen();
  }
}

void Dialogs::DrawBody(Ui& ui) {
  if (browser_) return DrawFileDialog(ui);
  if (shown_ == Dialog::kShotSettings) DrawShotSettings(ui);
  if (shown_ == Dialog::kPreferences) DrawPreferences(ui, preferences_);
  if (shown_ == Dialog::kUnsaved) DrawUnsaved(ui);
  if (shown_ == Dialog::kConflict) DrawConflict(ui);
  if (shown_ == Dialog::kRecover) DrawRecover(ui);
  if (shown_ == Dialog::kHelp) {
    DrawHelpSheet();
    if (DialogButtons(ui, {"Close"}) == 0 || ui.key == "F1") ui.workspace.CancelDialog();
  }
}

void Dialogs::Attempt(Ui& ui, const std::function<void()>& work) {
  ui.Post([this, &workspace = ui.workspace, work] {
    const Dialog asked = std::exchange(workspace.dialog, Dialog::kNone);
    try {
      work();
    } catch (const std::exception& error) {
      // The work may itself have asked for another dialog.
      if (workspace.dialog != Dialog::kNone && workspace.dialog != asked) throw;
      workspace.dialog = asked;
      problem_ = error.what();
    }
  });
}

void Dialogs::DrawFileDialog(Ui& ui) {
  browser_->DrawFiles(ui);
  if (shown_ == Dialog::kRender) forms_.DrawRender(ui, *browser_);
  if (shown_ == Dialog::kExport) forms_.DrawExport(ui, *browser_);
  if (shown_ == Dialog::kImport) forms_.DrawImport(ui);
  const std::optional<fs::path> chosen = browser_->DrawButtons(ui);
  if (!chosen) return;
  Attempt(ui, [this, &workspace = ui.workspace, path = *chosen] {
    Editor* editor = workspace.editor();
    if (shown_ == Dialog::kOpen) workspace.Open(path);
    if (shown_ == Dialog::kSaveAs) workspace.SaveAs(path);
    if (shown_ == Dialog::kLocateFootage) workspace.LocateFootage(path);
    if (shown_ == Dialog::kImport) ImportInto(workspace, path, forms_.Import());
    if (shown_ == Dialog::kExport) StartExport(workspace, path, forms_.Export(*editor, path));
    if (shown_ == Dialog::kExportLifted) StartExportLifted(workspace, path);
    if (shown_ == Dialog::kRender) StartRender(workspace, forms_.Render(*editor, path));
    if (shown_ == Dialog::kShapeFromGuide) StartShapeFromGuide(workspace, path);
    if (shown_ == Dialog::kChooseGuide) UseGuide(*editor, path);
  });
}

void Dialogs::DrawShotSettings(Ui& ui) {
  const Shot& shot = ui.editor().shot();
  FormRow("Footage");
  WrappedLabel(settings_.plate.empty() ? "None" : settings_.plate.string(), kDimColor);
  FormRow("Colour space");
  ImGui::InputTextWithHint("##space", "As the files say", &settings_.color_space);
  Tooltip(ui,
          "A name from $OCIO, or without it sRGB, linear, Rec.1886, Cineon, ACEScg, ACEScct, "
          "LogC3, S-Log3 and others. A name that is not known lists those that are.");
  NumberRow("Frame rate", settings_.frame_rate, shot.frame_rate);
  NumberRow("Pixel aspect", settings_.pixel_aspect, shot.pixel_aspect);
  const FrameRange range = settings_.frames.value_or(shot.frames);
  std::array frames = {range.first, range.last};
  FormRow("Frames");
  if (ImGui::InputInt2("##frames", frames.data())) settings_.frames = {frames[0], frames[1]};
  const int pressed = DialogButtons(ui, {"Apply", "Cancel"});
  if (pressed == 1) ui.workspace.CancelDialog();
  if (pressed != 0) return;
  Attempt(ui, [this, &editor = ui.editor()] {
    editor.Edit("Change shot", [&](Project project) {
      Project changed = settings_;
      changed.layers = std::move(project.layers);
      changed.shapes = std::move(project.shapes);
      return changed;
    });
  });
}

}  // namespace rotofold
