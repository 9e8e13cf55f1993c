#pragma once

#include "editor/exchange_jobs.h"
#include "editor/window/file_browser.h"

namespace rotofold {

// The settings of a render, an export or an import, beneath the file browser. They last from one to
// the next.
class Forms {
 public:
  // Both give the browser's name the chosen format's ending.
  void DrawRender(Ui& ui, FileBrowser& browser);
  void DrawExport(Ui& ui, FileBrowser& browser);
  void DrawImport(Ui& ui);
  RenderOptions Render(const Editor& editor, const std::filesystem::path& output) const;
  ExportOptions Export(const Editor& editor, const std::filesystem::path& output) const;
  const ImportChoices& Import() const { return import_; }

 private:
  void DrawScope(const Editor& editor);

  int render_format_ = 0;
  int export_format_ = 0;
  bool in_to_out_ = false;
  bool selected_only_ = false;
  bool blur_ = false;
  float shutter_angle_ = 180;
  int shutter_phase_ = 0;
  bool every_frame_ = false;
  float tolerance_ = 1;  // On an HD plate.
  std::optional<int> export_offset_;
  ImportChoices import_;
};

}  // namespace rotofold
