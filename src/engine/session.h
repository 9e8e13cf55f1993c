#pragma once

#include <chrono>
#include <deque>
#include <memory>
#include <span>

#include "engine/recovery.h"
#include "engine/shot.h"
#include "engine/worker.h"
#include "project/history.h"

namespace rotofold {

struct SessionOptions {
  std::string device = "auto";
  std::filesystem::path recovery_folder;  // Empty for no autosave.
  std::chrono::milliseconds autosave_interval = std::chrono::seconds(3);
};

// An open project: its edits and their undo, the solves that follow them, and its file. Call it
// from one thread. No call waits for a solve.
//
// A shape that has a solution is kept solved. Each edit gives the gaps that it touches a preview at
// once, and the solver replaces these in the background. Other shapes interpolate their keys.
class Session {
 public:
  // `unsaved` says that the project is not what its file holds.
  Session(Project project, Shot shot, Origin origin, SessionOptions options, bool unsaved = false);
  // Leaves the autosave behind if work is unsaved and was not abandoned.
  ~Session();

  // With the draft in it, if there is one.
  const Project& project() const { return project_; }
  // Without the draft, for other threads.
  const std::shared_ptr<const Project>& snapshot() const { return snapshot_; }
  const Shot& shot() const { return shot_; }
  const History& history() const { return history_; }
  const std::filesystem::path& file() const { return origin_.file; }
  const std::string& device() const { return options_.device; }
  bool modified() const { return modified_; }
  // Rises with every change of project().
  std::int64_t revision() const { return revision_; }

  // A gesture drafts as it goes. Its drafts become one undo step, or leave no trace.
  void Draft(Shape shape);
  void Draft(Project project);
  bool drafting() const { return drafting_; }
  // The shapes in `solve` are kept solved from now on. If the draft is not a valid project, it is
  // discarded and Error is thrown.
  void Commit(const std::string& label, std::span<const Id> solve = {});
  void Discard();

  void Undo();
  void Redo();

  // Takes in finished solves, unless there is a draft or `hold_solves`, and starts what is due.
  // Returns whether the project changed. Throws a background failure, once.
  bool Poll(bool hold_solves = false);
  // Polls until nothing is left to solve or to autosave.
  void Settle();
  bool busy() const;
  // The shape that is being solved, or kNoId, and how far that has come.
  Id solving() const { return solver_.busy() ? solving_ : kNoId; }
  double SolveFraction() const { return solver_.Fraction(); }
  // Until the next edit.
  void StopSolving();

  // Throws SaveConflict, unless `overwrite`, if `file` is the project's own and has changed.
  void Save(const std::filesystem::path& file, bool overwrite = false);
  // Gives up the unsaved work, so that it is not offered for recovery.
  void Abandon();
  void AutosaveNow();

 private:
  struct DueSolve {
    Id shape = kNoId;
    bool near_keys = false;  // Only FramesNearKeys.
  };

  Shot ShotFor(const Project& project) const;
  // Returns the shapes that it gave a preview.
  std::vector<Id> Preview(std::span<const Id> solve);
  void Restore(Project project);
  void Publish();
  void QueueSolves(std::span<const Id> first);
  void StartNextSolve();
  void RemoveAutosave();

  SessionOptions options_;
  Origin origin_;
  Project project_;
  Shot shot_;
  History history_;
  std::shared_ptr<const Project> snapshot_;
  std::shared_ptr<const Project> saved_;  // Null if no file holds it.
  std::int64_t revision_ = 0;
  bool drafting_ = false;
  bool modified_ = false;

  std::deque<DueSolve> solve_queue_;
  Id solving_ = kNoId;
  Autosave autosave_;
  bool autosave_due_ = false;
  std::chrono::steady_clock::time_point next_autosave_;
  // Last, so that their threads end before anything that they use.
  Worker solver_;
  Worker autosaver_;
};

}  // namespace rotofold
