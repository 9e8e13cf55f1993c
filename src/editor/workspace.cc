#include "editor/workspace.h"

#include "base/path.h"
#include "editor/exchange_jobs.h"
#include "editor/sitting.h"
#include "engine/import.h"
#include "engine/messages.h"
#include "plate/image_file.h"
#include "project/file.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;

constexpr double kNoticeSeconds = 4;
constexpr size_t kMostNotices = 5;

size_t CacheBytes(const Preferences& preferences) {
  return size_t(preferences.cache_megabytes) << 20;
}

// Work that was never saved is known by its footage.
bool IsWorkOn(const Session& session, const Orphan& orphan) {
  if (session.file().empty() != orphan.origin.file.empty()) return false;
  try {
    if (!session.file().empty()) return SameFile(session.file(), orphan.origin.file);
    const fs::path plate = LoadProject(orphan.project).plate;
    return !plate.empty() && SameFile(plate, session.project().plate);
  } catch (const Error&) {
    return false;  // The start screen still lists it.
  }
}

}  // namespace

Workspace::Workspace(UserFolders folders, std::string device)
    : preferences(Preferences::Load(folders)),
      folders_(std::move(folders)),
      device_(std::move(device)),
      orphans_(FindOrphans(folders_.recovery)) {}

std::string Workspace::Title() const {
  if (!editor_) return "Rotofold";
  const fs::path& file = editor_->session().file();
  return fmt::format("{}{} - Rotofold", file.empty() ? "Untitled" : file.filename().string(),
                     editor_->session().modified() ? "*" : "");
}

void Workspace::Try(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::bad_alloc&) {
    Notify("out of memory", Notice::Kind::kError);
  } catch (const std::exception& error) {
    Notify(error.what(), Notice::Kind::kError);
  }
}

void Workspace::Notify(std::string text, Notice::Kind kind) {
  std::erase_if(notices, [&](const Notice& notice) { return notice.text == text; });
  if (notices.size() >= kMostNotices) notices.erase(notices.begin());
  notices.push_back({std::move(text), kind, now_});
}

void Workspace::NoteActivity() {
  for (Notice& notice : notices) {
    if (notice.kind != Notice::Kind::kLasting) continue;
    notice.kind = Notice::Kind::kPassing;
    notice.since = now_;
  }
}

bool Workspace::Poll(double now) {
  now_ = now;
  bool changed =
      std::erase_if(notices, [&](const Notice& notice) {
        return notice.kind == Notice::Kind::kPassing && now - notice.since > kNoticeSeconds;
      }) > 0;
  bool failed = true;
  Try([&] {
    // A job may end in an edit, which must not land in the middle of a gesture.
    if (!editor_ || (!editor_->gesture() && !editor_->session().drafting())) changed |= job_.Poll();
    if (editor_) changed |= editor_->Poll(now);
    failed = false;
  });
  return changed || failed;
}

bool Workspace::busy() const { return job_.busy() || (editor_ && editor_->busy()); }

void Workspace::AfterSaving(std::function<void()> next) {
  if (editor_) {
    editor_->CancelGesture();
    editor_->FinishDrawing();
  }
  if (!editor_ || !editor_->session().modified()) return next();
  after_saving_ = std::move(next);
  dialog = Dialog::kUnsaved;
}

void Workspace::Open(const fs::path& path) {
  const fs::path file = fs::absolute(path).lexically_normal();
  if (IsSplineFile(file) && editor_) return ImportInto(*this, file);
  AfterSaving([this, file] {
    if (ExtensionOf(file) == ".json") return OpenProject(file);
    Project project = {.plate = file};
    if (IsSplineFile(file)) {
      Imported imported = ImportFile(file);
      project = std::move(imported.project);
      ShowNotes(*this, imported.notes);
    }
    const Shot shot = OpenShot(project);
    const bool unsaved = !project.shapes.empty();
    Adopt(std::move(project), shot, {}, unsaved);
    if (!unsaved) OfferRecovery();
  });
}

void Workspace::OpenProject(const fs::path& file) {
  // Stamped first: if the file changes while it is read, a save then errs on the safe side.
  const Origin origin = {file, FileStamp(file)};
  const Unlinked read = {LoadProject(file), origin};
  Adopt(read.project, NamingFile(file, [&] { return OpenShotOrAsk(read); }), origin);
  OfferRecovery();
  Remember(file);
}

Shot Workspace::OpenShotOrAsk(const Unlinked& work) {
  try {
    return OpenShot(work.project);
  } catch (const Error&) {
    if (!work.project.plate.empty()) {
      unlinked_ = work;
      dialog = Dialog::kLocateFootage;
    }
    throw;
  }
}

void Workspace::OfferRecovery() {
  orphans_ = FindOrphans(folders_.recovery);
  const auto own = std::ranges::find_if(
      orphans_, [&](const Orphan& orphan) { return IsWorkOn(editor_->session(), orphan); });
  if (own == orphans_.end()) return;
  std::rotate(orphans_.begin(), own, own + 1);
  dialog = Dialog::kRecover;
}

void Workspace::LocateFootage(const fs::path& footage) {
  const auto with_footage = [&](Project project) {
    project.plate = fs::absolute(footage);
    return project;
  };
  if (!unlinked_) return editor_->Edit("Replace footage", with_footage);
  dialog = Dialog::kLocateFootage;
  Unlinked work = *unlinked_;
  work.project = with_footage(std::move(work.project));
  AdoptUnsaved(work, OpenShot(work.project));
  CancelDialog();
}

void Workspace::AdoptUnsaved(const Unlinked& work, Shot shot) {
  Adopt(work.project, std::move(shot), work.origin, /*unsaved=*/true);
  if (!work.orphan) return;
  editor_->session().AutosaveNow();
  DeleteOrphan(*work.orphan);
}

void Workspace::Adopt(Project project, Shot shot, Origin origin, bool unsaved) {
  auto session = std::make_unique<Session>(std::move(project), std::move(shot), std::move(origin),
                                           SessionOptions{device_, folders_.recovery}, unsaved);
  auto editor = std::make_unique<Editor>(std::move(session), CacheBytes(preferences));
  // Only now, so that work which the artist agreed to drop survives a file that fails to open.
  Leave();
  editor_ = std::move(editor);
  RestoreSitting(*editor_, folders_.sittings);
  ++projects_opened_;
}

void Workspace::Leave() {
  if (!editor_) return;
  Try([&] { SaveSitting(*editor_, folders_.sittings); });
  editor_->session().Abandon();
}

void Workspace::Close() {
  AfterSaving([this] {
    Leave();
    editor_.reset();
    orphans_ = FindOrphans(folders_.recovery);
  });
}

void Workspace::Quit() {
  RefuseWhileJobRuns();
  AfterSaving([this] {
    Leave();
    quitting_ = true;
  });
}

void Workspace::Save() {
  editor_->FinishDrawing();
  if (editor_->session().file().empty()) {
    dialog = Dialog::kSaveAs;
  } else {
    SaveAs(editor_->session().file());
  }
}

void Workspace::SaveAs(const fs::path& file, bool overwrite) {
  dialog = Dialog::kNone;
  // If the save fails, whatever was waiting for it is called off.
  std::function<void()> next = std::exchange(after_saving_, nullptr);
  editor_->FinishDrawing();
  try {
    editor_->session().Save(file, overwrite);
  } catch (const SaveConflict&) {
    after_saving_ = std::move(next);
    dialog = Dialog::kConflict;
    return;
  }
  Notify("Saved " + file.filename().string());
  Remember(editor_->session().file());
  Try([&] { SaveSitting(*editor_, folders_.sittings); });
  if (next) next();
}

void Workspace::DiscardAndContinue() {
  dialog = Dialog::kNone;
  if (const auto next = std::exchange(after_saving_, nullptr)) next();
}

void Workspace::CancelDialog() {
  dialog = Dialog::kNone;
  after_saving_ = nullptr;
  unlinked_.reset();
}

void Workspace::Recover(const Orphan& orphan) {
  dialog = Dialog::kNone;
  const Unlinked work = {LoadProject(orphan.project), orphan.origin, orphan};
  AdoptUnsaved(work, OpenShotOrAsk(work));
}

void Workspace::DeleteOrphan(const Orphan& orphan) {
  dialog = Dialog::kNone;
  RemoveOrphan(orphan);
  orphans_ = FindOrphans(folders_.recovery);
}

void Workspace::StartJob(std::string label, Worker::Work work) {
  RefuseWhileJobRuns();
  job_label_ = std::move(label);
  job_.Start(std::move(work));
}

void Workspace::RefuseWhileJobRuns() const {
  if (job_.busy()) throw Error("{} is not finished; wait for it, or cancel it", job_label_);
}

void Workspace::Remember(const fs::path& file) {
  // Another editor may have added to the list since this one started.
  preferences.recent = Preferences::Load(folders_).recent;
  preferences.AddRecent(file);
  Try([&] { preferences.Save(folders_); });
}

void Workspace::SavePreferences() {
  if (editor_) editor_->SetCacheBytes(CacheBytes(preferences));
  preferences.recent = Preferences::Load(folders_).recent;
  preferences.Save(folders_);
}

}  // namespace rotofold
