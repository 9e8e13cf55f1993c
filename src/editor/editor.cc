#include "editor/editor.h"

#include "engine/render.h"
#include "project/edit_project.h"
#include "project/edit_shape.h"
#include "project/evaluate.h"
#include "project/validate.h"

namespace rotofold {
namespace {

// A press that moves less than this is a click, and changes nothing.
constexpr double kDragThreshold = 3;

Shape DrawnShape(const Project& project, const Pen& pen, Id layer) {
  constexpr std::array<std::array<double, 3>, 6> kColors = {
      {{1, .8, .2}, {.3, .85, 1}, {1, .5, .8}, {.55, .95, .4}, {.72, .6, 1}, {.3, 1, .8}}};
  Shape shape = {.layer = layer, .topology = pen.topology()};
  shape.name = UnusedName(project, !shape.topology.closed                   ? "Stroke"
                                   : shape.topology.basis == Basis::kBezier ? "Bezier"
                                                                            : "B-spline");
  shape.color = kColors[project.shapes.size() % kColors.size()];
  const Homography from_image = LayerTransform(project, layer, pen.frame()).Inverse();
  shape.keys = {{pen.frame(), Transformed(pen.outline(), from_image)}};
  return shape;
}

}  // namespace

Editor::Editor(std::unique_ptr<Session> session, std::size_t cache_bytes)
    : session_(std::move(session)),
      feed_(std::make_unique<FrameFeed>(session_->shot().plate, cache_bytes)) {
  AfterChange();
  playhead.Seek(playhead.shot().first);
  if (project().shapes.empty()) {
    tool = Tool::kBezier;
  } else {
    selection.SelectOnly(project().shapes.back().id);
  }
}

const Shape* Editor::ActiveShape() const { return FindShape(project(), selection.Active()); }

bool Editor::CanEdit(const Shape& shape) const {
  return !shape.keys.empty() && IsEditable(project(), shape) &&
         IsVisible(project(), shape, frame());
}

std::vector<const Shape*> Editor::EditableSelection() const {
  std::vector<const Shape*> shapes;
  for (const Id id : selection.shapes) {
    const Shape* shape = FindShape(project(), id);
    if (shape && CanEdit(*shape)) shapes.push_back(shape);
  }
  return shapes;
}

Outline Editor::ShownOutline(const Shape& shape, int frame) const {
  const std::optional<Scrub>& scrub = latent.scrub();
  if (scrub && scrub->map().shape.id == shape.id && scrub->range().Contains(frame)) {
    return Transformed(scrub->OutlineAt(frame), WorldTransform(project(), shape, frame));
  }
  return WorldOutline(project(), shape, frame);
}

Homography Editor::ToWindow(const Shape& shape) const {
  return ToWindow() * WorldTransform(project(), shape, frame());
}

void Editor::Stabilize(Id shape) {
  stabilized_ = shape;
  reference_frame_ = steadied_frame_ = frame();
  steadying_ = {};
}

// Only when the frame changes: a view that followed an edit would pull the shape from the pointer.
bool Editor::Steady() {
  if (std::exchange(steadied_frame_, frame()) == frame() || !stabilized()) return false;
  const Shape* shape = FindShape(project(), stabilized_);
  const Homography square = Homography::Scaling({shot().pixel_aspect, 1});
  const auto controls = [&](int at) {
    return Transformed(WorldOutline(project(), *shape, at), square).controls;
  };
  const Homography fit =
      FitSimilarity(controls(frame()), controls(reference_frame_)).ToHomography();
  if (IsInvertible(fit)) steadying_ = square.Inverse() * fit * square;
  return true;
}

Shape Editor::Keyed(Shape shape, const Outline& outline) const {
  return ripple ? RippleKey(std::move(shape), frame(), outline, playhead.range())
                : SetKey(std::move(shape), frame(), outline);
}

void Editor::Edit(const std::string& label, const std::function<Project(Project)>& change,
                  std::span<const Id> solve) {
  session_->Draft(change(project()));
  Commit(label, solve);
}

void Editor::EditShapes(const std::string& label, std::vector<Id> shapes,
                        const std::function<Shape(Shape)>& change) {
  std::vector<Shape> changed(shapes.size());
  std::ranges::transform(shapes, changed.begin(), [&](Id id) {
    const Shape& shape = *FindShape(project(), id);
    RefuseIfLocked(project(), shape);
    return change(shape);
  });
  for (Shape& shape : changed) session_->Draft(std::move(shape));
  Commit(label);
}

void Editor::Commit(const std::string& label, std::span<const Id> solve) {
  session_->Commit(label, solve);
  AfterChange();
}

void Editor::Undo() {
  if (pen) {
    pen->RemovePoint();
    if (pen->size() == 0) pen.reset();
  } else if (latent.scrub()) {
    latent.Cancel();
  } else {
    session_->Undo();
    AfterChange();
  }
}

void Editor::Redo() {
  session_->Redo();
  AfterChange();
}

void Editor::AfterChange() {
  selection.Prune(project());
  std::erase_if(pins, [&](const auto& entry) {
    const Shape* shape = FindShape(project(), entry.first);
    return !shape || entry.second.empty() || *entry.second.rbegin() >= shape->topology.num_points;
  });
  if (!FindShape(project(), stabilized_)) Stabilize(kNoId);
  playhead.SetShot(shot().frames);
  latent.Cancel();
  if (feed_->plate() != shot().plate) {
    feed_ = std::make_unique<FrameFeed>(shot().plate, feed_->max_bytes());
  }
}

void Editor::Press(const Pointer& pointer) {
  if (gesture_) CancelGesture();
  // A property that was still being typed.
  if (session_->drafting()) Commit("Change properties");
  playhead.Play(0);
  Steady();
  pressed_at_ = pointer.position;
  dragging_ = false;
  // Taking hold of the scrubbed shape means that it is wanted.
  KeyScrub();
  gesture_ = StartGesture(*this, pointer);
}

void Editor::Move(const Pointer& pointer) {
  dragging_ = dragging_ || Length(pointer.position - pressed_at_) >= kDragThreshold * scale;
  if (!gesture_ || !dragging_) return;
  try {
    gesture_->Move(*this, pointer);
  } catch (...) {
    CancelGesture();
    throw;
  }
}

void Editor::Release() {
  if (const std::unique_ptr<Gesture> gesture = std::move(gesture_)) gesture->Finish(*this);
}

void Editor::CancelGesture() {
  gesture_.reset();
  session_->Discard();
}

void Editor::FinishDrawing() {
  const std::optional<Pen> drawn = std::exchange(pen, std::nullopt);
  if (!drawn || !drawn->CanFinish()) return;
  const Id id = NextId(project());
  const Shape shape = DrawnShape(project(), *drawn, selection.layer);
  Edit("Draw " + shape.name, [&](Project project) { return AddShape(std::move(project), shape); },
       {&id, 1});
  selection.SelectOnly(id);
  tool = Tool::kSelect;
}

void Editor::KeyScrub() {
  const std::optional<Scrub>& scrub = latent.scrub();
  if (!scrub) return;
  EditShapes("Key from manifold", {scrub->map().shape.id}, [&](Shape shape) {
    return SetKey(std::move(shape), scrub->frame(), scrub->OutlineAt(scrub->frame()));
  });
}

bool Editor::Poll(double now) {
  bool changed = playhead.Advance(now, shot().frame_rate, [&](int at) { return feed_->Ready(at); });
  changed |= Steady();
  changed |=
      feed_->Poll({frame(), playhead.range(), playhead.direction() < 0,
                   (view.gain != 1 || view.gamma != 1) && playhead.direction() == 0, thumbnails});
  // A solution that arrived under a gesture or a scrub would move what the artist is holding.
  changed |= session_->Poll(/*hold_solves=*/gesture_ || latent.scrub());
  changed |= latent.Poll(*session_, selection.Active());
  changed |= lift.Poll();
  return PollMatte() || changed;
}

bool Editor::PollMatte() {
  if (view.mode == ViewMode::kPlate) {
    matte_renderer_.Cancel();
    matte_ = {};
    matte_key_ = {};
    return false;
  }
  const bool delivered = matte_renderer_.Poll();
  const std::optional<Scrub>& scrub = latent.scrub();
  const bool scrubbed = scrub && scrub->range().Contains(frame());
  const MatteKey key = {session_->revision(), frame(),
                        scrubbed ? scrub->LatentAt(frame()) : Vec2{}};
  const bool new_frame = key.frame != matte_key_.frame;
  // The one under way is left to finish, so that a long drag shows some matte as it goes.
  if (key == matte_key_ || (matte_renderer_.busy() && !new_frame)) return delivered;
  matte_key_ = key;
  std::shared_ptr<const Project> shown = session_->snapshot();
  if (scrubbed || session_->drafting()) {
    Project draft = project();
    if (scrubbed) {
      Shape& shape = *FindShape(draft, scrub->map().shape.id);
      shape.keys = {{frame(), scrub->OutlineAt(frame())}};
    }
    shown = std::make_shared<const Project>(std::move(draft));
  }
  const MatteOptions options = {.device = ParseDeviceChoice(session_->device())};
  matte_renderer_.Start([this, shown, shot = shot(), at = frame(), options](Progress&) {
    return [this, made = FloatPicture(RenderMatte(*shown, shot, at, options))] { matte_ = made; };
  });
  // A frame is never shown through another's matte, which would look like bad roto.
  if (new_frame) matte_renderer_.Wait();
  return matte_renderer_.Poll() || delivered;
}

bool Editor::busy() const {
  return playhead.direction() != 0 || feed_->busy() || session_->busy() || latent.busy() ||
         lift.busy() || matte_renderer_.busy();
}

void Editor::SetCacheBytes(std::size_t bytes) {
  if (bytes != feed_->max_bytes()) feed_ = std::make_unique<FrameFeed>(shot().plate, bytes);
}

}  // namespace rotofold
