#include "engine/session.h"

#include "engine/output_guard.h"
#include "engine/preview.h"
#include "engine/solve.h"
#include "project/edit_shape.h"
#include "project/evaluate.h"
#include "project/gaps.h"
#include "project/solution_size.h"
#include "project/validate.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;

// Whether the stored frames are other than a solve of the document as it stands would keep.
bool NeedsPreview(const Project& project, const Shape& shape, FrameRange shot) {
  return !StaleGaps(project, shape, shot).empty() ||
         std::ranges::any_of(
             shape.keys, [&](const ShapeKey& key) { return FindSolvedFrame(shape, key.frame); });
}

// Edits do not make up solved frames, and checking them all would take longer than the preview.
void ValidateEdit(Project project) {
  for (Shape& shape : project.shapes) shape.solution.clear();
  Validate(project);
}

}  // namespace

Session::Session(Project project, Shot shot, Origin origin, SessionOptions options, bool unsaved)
    : options_(std::move(options)),
      origin_(std::move(origin)),
      project_(std::move(project)),
      shot_(std::move(shot)),
      history_(project_),
      saved_(unsaved ? nullptr : std::make_shared<const Project>(project_)),
      autosave_(options_.recovery_folder) {
  Publish();
  QueueSolves({});
}

Session::~Session() {
  if (!modified_) RemoveAutosave();
}

void Session::Draft(Shape shape) {
  *FindShape(project_, shape.id) = std::move(shape);
  drafting_ = true;
  ++revision_;
}

void Session::Draft(Project project) {
  project_ = std::move(project);
  drafting_ = true;
  ++revision_;
}

void Session::Discard() {
  if (!drafting_) return;
  project_ = *snapshot_;
  drafting_ = false;
  ++revision_;
}

void Session::Commit(const std::string& label, std::span<const Id> solve) {
  const Shot shot_before = shot_;
  std::vector<Id> previewed;
  drafting_ = true;
  try {
    ValidateEdit(project_);
    shot_ = ShotFor(project_);
    previewed = Preview(solve);
  } catch (...) {
    shot_ = shot_before;
    Discard();
    throw;
  }
  drafting_ = false;
  if (history_.Record(label, project_)) Publish();
  // The newest edit is the one that the artist is looking at, so it goes first.
  if (!previewed.empty() || shot_.plate != shot_before.plate) solver_.Cancel();
  QueueSolves(previewed);
}

Shot Session::ShotFor(const Project& project) const {
  const bool same_plate =
      project.plate == snapshot_->plate && project.color_space == snapshot_->color_space;
  return same_plate ? MakeShot(project, shot_.plate) : OpenShot(project);
}

std::vector<Id> Session::Preview(std::span<const Id> solve) {
  std::vector<Id> kept_solved(solve.begin(), solve.end());
  for (const Shape& shape : project_.shapes) {
    if (!shape.solution.empty()) kept_solved.push_back(shape.id);
  }
  RequireRoomToSolve(project_, shot_.frames, kept_solved);

  const Shape none;
  std::vector<Id> previewed;
  for (size_t i = 0; i < project_.shapes.size(); ++i) {
    Shape& shape = project_.shapes[i];
    const std::vector<Shape>& old = snapshot_->shapes;
    const Shape* before =
        i < old.size() && old[i].id == shape.id ? &old[i] : FindShape(*snapshot_, shape.id);
    if (std::ranges::find(solve, shape.id) == solve.end()) {
      if (!before || SolveAlike(*before, shape)) continue;
      // One that is keyed on every frame has nothing to store, and counts as solved.
      if (shape.solution.empty() && !Gaps(*before, shot_.frames).empty()) continue;
    }
    if (!NeedsPreview(project_, shape, shot_.frames)) continue;
    // What a shape with other points knew does not carry over, but its edited frames do.
    if (before && before->topology != shape.topology) before = &shape;
    shape.solution = PreviewShape(project_, shot_, before ? *before : none, shape, options_.device);
    previewed.push_back(shape.id);
  }
  return previewed;
}

void Session::Undo() {
  if (history_.CanUndo()) Restore(history_.Undo());
}

void Session::Redo() {
  if (history_.CanRedo()) Restore(history_.Redo());
}

void Session::Restore(Project project) {
  solver_.Cancel();
  drafting_ = false;
  project_ = std::move(project);
  try {
    shot_ = ShotFor(project_);
  } catch (const Error&) {
    // The footage of that step has gone, but the document must still follow its history.
    Publish();
    throw;
  }
  Publish();
  QueueSolves({});
}

void Session::Publish() {
  snapshot_ = std::make_shared<const Project>(project_);
  modified_ = !saved_ || *saved_ != project_;
  autosave_due_ = !options_.recovery_folder.empty();
  ++revision_;
}

void Session::QueueSolves(std::span<const Id> first) {
  solve_queue_.clear();
  // Occluders go first, or what they hide would be solved against their previews.
  const auto queue = [&](const Shape& shape, bool near_keys) {
    for (const Id id : shape.settings.occluders) {
      const Shape* occluder = FindShape(project_, id);
      if (occluder && !occluder->solution.empty()) solve_queue_.push_back({id, near_keys});
    }
    solve_queue_.push_back({shape.id, near_keys});
  };
  for (const bool near_keys : {true, false}) {
    for (const Id id : first) queue(*FindShape(project_, id), near_keys);
  }
  for (const Shape& shape : project_.shapes) {
    if (!shape.solution.empty()) queue(shape, false);
  }
}

void Session::StartNextSolve() {
  while (!solver_.busy() && !solve_queue_.empty()) {
    const DueSolve due = solve_queue_.front();
    solve_queue_.pop_front();
    const Shape* shape = FindShape(*snapshot_, due.shape);
    if (!shape || StaleGaps(*snapshot_, *shape, shot_.frames).empty()) continue;
    Shot shot = shot_;
    if (due.near_keys) {
      const std::optional<FrameRange> near = FramesNearKeys(*snapshot_, *shape, shot.frames);
      if (!near) continue;
      shot.frames = *near;
    }
    solving_ = shape->id;
    const SolveOptions options = {.only_stale = true, .device = options_.device};
    solver_.Start([this, from = snapshot_, shot, shape, due, options](Progress& progress) {
      return [this, from, shape, due, solved = SolveShape(*from, shot, *shape, options, progress)] {
        // A result for any other problem than the present one is dropped.
        Shape* now = FindShape(project_, shape->id);
        if (!now || !SolveAlike(*now, *shape)) return;
        now->solution = due.near_keys ? WithPart(now->solution, solved) : solved;
        history_.Amend(project_);
        Publish();
      };
    });
  }
}

void Session::StopSolving() {
  solver_.Cancel();
  solve_queue_.clear();
}

bool Session::Poll(bool hold_solves) {
  const bool changed = !drafting_ && !hold_solves && solver_.Poll();
  StartNextSolve();
  autosaver_.Poll();
  const auto now = std::chrono::steady_clock::now();
  if (autosave_due_ && !autosaver_.busy() && (now >= next_autosave_ || !modified_)) {
    autosave_due_ = false;
    if (modified_) next_autosave_ = now + options_.autosave_interval;
    autosaver_.Start([this, keep = modified_, project = snapshot_, origin = origin_](Progress&) {
      keep ? autosave_.Write(*project, origin) : autosave_.Remove();
      return nullptr;
    });
  }
  return changed;
}

bool Session::busy() const { return solver_.busy() || !solve_queue_.empty() || autosaver_.busy(); }

void Session::Settle() {
  while ((busy() || autosave_due_) && !drafting_) {
    next_autosave_ = {};
    Poll();
    solver_.Wait();
    autosaver_.Wait();
  }
}

void Session::Save(const fs::path& file, bool overwrite) {
  OutputGuard(*snapshot_).Check(file);
  origin_ = SaveUnlessChanged(*snapshot_, fs::absolute(file), overwrite ? Origin{} : origin_);
  saved_ = snapshot_;
  Abandon();
}

void Session::Abandon() {
  modified_ = false;
  RemoveAutosave();
}

void Session::RemoveAutosave() {
  autosaver_.Cancel();
  autosaver_.Wait();
  autosave_due_ = false;
  if (!options_.recovery_folder.empty()) autosave_.Remove();
}

void Session::AutosaveNow() {
  if (!modified_ || options_.recovery_folder.empty()) return;
  autosaver_.Wait();
  autosave_.Write(*snapshot_, origin_);
}

}  // namespace rotofold
