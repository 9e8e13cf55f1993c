#include "editor/window/file_browser.h"

#include "editor/window/widgets.h"
#include "plate/frame_pattern.h"
#include "plate/image_file.h"

namespace rotofold {

namespace fs = std::filesystem;

FileBrowser::FileBrowser(Options options) : options_(std::move(options)) { Enter(options_.folder); }

void FileBrowser::Enter(const fs::path& folder) {
  options_.folder = folder.has_filename() ? folder : folder.parent_path();
  entries_.clear();
  problem_.clear();
  wants_focus_ = true;
  try {
    entries_ = ListFolder(options_.folder, options_.extensions);
  } catch (const std::exception& error) {
    problem_ = error.what();
  }
}

void FileBrowser::Reopen() {
  warned_of_.clear();
  Enter(options_.folder);
}

void FileBrowser::GoTo(const fs::path& path) {
  std::error_code error;
  const bool is_file = path.has_extension() && !fs::is_directory(path, error);
  if (is_file) options_.name = path.filename();
  Enter(is_file ? path.parent_path() : path);
}

void FileBrowser::SetEnding(const std::string& ending) {
  if (std::exchange(ending_, ending) != ending) options_.name = WithEnding(options_.name, ending);
}

void FileBrowser::DrawFiles(Ui& ui) {
  if (FlatButton(icon::kUp)) Enter(options_.folder.parent_path());
  Tooltip(ui, "The folder above");
  ImGui::SameLine(0, Scaled(2));
  if (FlatButton(icon::kHome)) Enter(ResolveTypedPath("/", "~"));
  Tooltip(ui, "Home");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (TextField("##folder", typed_folder_,
                ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll)) {
    ui.key.clear();  // That Enter was not for the dialog's button.
    GoTo(ResolveTypedPath(options_.folder, typed_folder_));
  } else if (!ImGui::IsItemActive()) {
    typed_folder_ = options_.folder;
  }

  ImGui::PushStyleColor(ImGuiCol_ChildBg, kBarColor);
  ImGui::BeginChild("entries", {0, std::min(Scaled(300), 0.35F * ImGui::GetIO().DisplaySize.y)},
                    false, ImGuiWindowFlags_AlwaysUseWindowPadding);
  if (!problem_.empty()) WrappedLabel(problem_, kErrorColor);
  DrawEntries();
  ImGui::EndChild();
  ImGui::PopStyleColor();

  FormRow("Name or path");
  if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
  TextField("##name", options_.name, ImGuiInputTextFlags_AutoSelectAll);
}

void FileBrowser::DrawEntries() {
  std::optional<fs::path> entered;
  ImGuiListClipper clipper;
  clipper.Begin(int(entries_.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const FolderEntry& entry = entries_[i];
      const bool is_folder = entry.kind == FolderEntry::Kind::kFolder;
      const Box row = {RemainingArea().min, {RemainingArea().max.x, 0}};
      ImGui::PushID(i);
      if (ImGui::Selectable("##entry", entry.name == options_.name,
                            ImGuiSelectableFlags_DontClosePopups)) {
        // A second click on a file, however slow, chooses it.
        chosen_ = !is_folder && entry.name == options_.name;
        is_folder ? void(entered = options_.folder / entry.name) : void(options_.name = entry.name);
      }
      ImGui::PopID();
      const char* glyph = entry.kind == FolderEntry::Kind::kSequence ? icon::kFilm : icon::kFile;
      PaintText(row.min, {}, is_folder ? icon::kFolder : glyph, is_folder ? kKeyColor : kDimColor);
      PaintText(row.min + Vec2{Scaled(24), 0}, {}, entry.name, kTextColor);
      PaintText({row.max.x, row.min.y}, {1, 0}, entry.detail, kDimColor);
    }
  }
  if (!entered) return;
  if (!options_.writes) options_.name.clear();
  ImGui::SetScrollY(0);
  Enter(*entered);
}

std::optional<fs::path> FileBrowser::DrawButtons(Ui& ui) {
  if (!ui.dropped.empty() && !options_.writes) return ui.dropped;
  fs::path path = ResolveTypedPath(options_.folder, options_.name);
  const fs::path typed = path;
  const std::vector<std::string>& extensions = options_.extensions;
  if (options_.writes && !extensions.empty() &&
      std::ranges::count(extensions, ExtensionOf(path)) == 0) {
    path += extensions.front();
  }
  if (!ending_.empty() && !NamesAnOutput(path)) path = WithEnding(path, ending_);
  const bool warned = path == warned_of_;
  if (warned) Label(path.filename().string() + " exists. Replace it?", kAccentColor);
  const int pressed = DialogButtons(ui, {warned ? "Replace" : options_.verb, "Cancel"});
  if (pressed == 1) ui.workspace.CancelDialog();
  // Only the button answers the warning, which a double click would otherwise pass unseen.
  const bool clicked = std::exchange(chosen_, false) && !warned;
  if (pressed != 0 && !clicked) return {};
  wants_focus_ = true;
  std::error_code error;
  if (fs::is_directory(typed, error) || !typed.has_filename()) {
    options_.name.clear();
    Enter(typed);
    return {};
  }
  if (options_.writes && !warned && AnyFileExists(path)) {
    warned_of_ = path;
    return {};
  }
  return path;
}

}  // namespace rotofold
