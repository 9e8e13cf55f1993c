#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "editor/editor.h"
#include "editor/preferences.h"

namespace rotofold {

// What the window is asking the artist.
enum class Dialog {
  kNone,
  kOpen,
  kSaveAs,
  kLocateFootage,
  kImport,
  kExport,
  kExportLifted,
  kRender,
  kChooseGuide,
  kShapeFromGuide,
  kShotSettings,
  kPreferences,
  kHelp,
  kUnsaved,
  kConflict,
  kRecover,
};

struct Notice {
  // The first goes away by itself, and the second once the artist is back at work.
  enum class Kind { kPassing, kLasting, kWarning, kError };
  std::string text;
  Kind kind = Kind::kPassing;
  double since = 0;
};

// Either points of one outline, in the image, or whole shapes.
struct Clipboard {
  Topology topology;
  Outline outline;
  PointSet points;
  Project shapes;
};

// The whole application but for its window: at most one open project, and what surrounds it.
class Workspace {
 public:
  Workspace(UserFolders folders, std::string device);

  // Null on the start screen.
  Editor* editor() const { return editor_.get(); }
  const std::string& device() const { return device_; }
  std::string Title() const;
  // Rises whenever editor() becomes another.
  std::int64_t projects_opened() const { return projects_opened_; }

  // Shows whatever `work` throws, so that no error ends the program.
  void Try(const std::function<void()>& work);
  void Notify(std::string text, Notice::Kind kind = Notice::Kind::kPassing);
  // The artist has pressed a key or a button, and so is there to read the notices.
  void NoteActivity();
  // Returns whether anything on screen changed. `now` is in seconds.
  bool Poll(double now);
  // Whether Poll may have something new soon, with no input.
  bool busy() const;

  // A project, footage, or another application's splines, which join the open project if any.
  void Open(const std::filesystem::path& path);
  // Answers Dialog::kLocateFootage, or replaces the open project's footage.
  void LocateFootage(const std::filesystem::path& footage);
  void Adopt(Project project, Shot shot, Origin origin = {}, bool unsaved = false);
  void Close();
  void Quit();
  bool quitting() const { return quitting_; }

  // Asks for a name if there is none yet.
  void Save();
  void SaveAs(const std::filesystem::path& file, bool overwrite = false);
  // Answers Dialog::kUnsaved.
  void DiscardAndContinue();
  void CancelDialog();

  // Unsaved work of editors that died. Dialog::kRecover is about the first.
  const std::vector<Orphan>& orphans() const { return orphans_; }
  void Recover(const Orphan& orphan);
  void DeleteOrphan(const Orphan& orphan);

  // One render or export at a time, with progress, beside the editing.
  void StartJob(std::string label, Worker::Work work);
  Worker& job() { return job_; }
  const std::string& job_label() const { return job_label_; }

  void SavePreferences();

  Dialog dialog = Dialog::kNone;
  std::vector<Notice> notices;
  Preferences preferences;
  Clipboard clipboard;
  // The desktop's clipboard, which the window supplies.
  std::function<std::string()> read_clipboard;
  std::function<void(const std::string&)> write_clipboard;

 private:
  // A project whose footage has yet to be opened.
  struct Unlinked {
    Project project;
    Origin origin;
    std::optional<Orphan> orphan;  // If it was read from an autosave.
  };

  // Runs `next` once no unsaved work would be lost by it.
  void AfterSaving(std::function<void()> next);
  void OpenProject(const std::filesystem::path& file);
  // If the footage cannot be opened, asks where it is and throws.
  Shot OpenShotOrAsk(const Unlinked& work);
  void AdoptUnsaved(const Unlinked& work, Shot shot);
  // Of what an editor that died did to the open project, if anything.
  void OfferRecovery();
  // Lets go of the open project, if any, and of its unsaved work.
  void Leave();
  void RefuseWhileJobRuns() const;
  void Remember(const std::filesystem::path& file);

  UserFolders folders_;
  std::string device_;
  double now_ = 0;
  bool quitting_ = false;
  std::int64_t projects_opened_ = 0;
  std::function<void()> after_saving_;
  std::optional<Unlinked> unlinked_;  // What Dialog::kLocateFootage is about.
  std::vector<Orphan> orphans_;
  std::unique_ptr<Editor> editor_;
  std::string job_label_;
  Worker job_;
};

}  // namespace rotofold
