#pragma once

#include <map>

#include "editor/window/forms.h"

namespace rotofold {

// Shows Workspace::dialog.
class Dialogs {
 public:
  void Draw(Ui& ui);

 private:
  void Prepare(Ui& ui);
  void DrawBody(Ui& ui);
  void DrawFileDialog(Ui& ui);
  void DrawShotSettings(Ui& ui);
  // Closes the dialog if `work` succeeds, and otherwise shows its error there.
  void Attempt(Ui& ui, const std::function<void()>& work);

  Dialog shown_ = Dialog::kNone;
  std::string problem_;
  // Each stays where the artist left it, for as long as the project's home does.
  std::map<Dialog, FileBrowser> browsers_;
  std::filesystem::path home_;
  FileBrowser* browser_ = nullptr;  // That of the dialog shown, if it has one.
  Forms forms_;
  Project settings_;  // Without shapes.
  Preferences preferences_;
};

}  // namespace rotofold
