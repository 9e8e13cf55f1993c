#pragma once

#include <functional>
#include <memory>

#include "editor/frame_feed.h"
#include "editor/gesture.h"
#include "editor/latent_control.h"
#include "editor/lift_control.h"
#include "editor/pen.h"
#include "editor/playhead.h"
#include "editor/selection.h"
#include "editor/viewport.h"
#include "engine/session.h"

namespace rotofold {

enum class Tool { kSelect, kLasso, kIntelligent, kFeather, kBezier, kBSpline, kStroke };

inline bool Draws(Tool tool) { return tool >= Tool::kBezier; }

enum class ViewMode { kPlate, kMatte, kOverlay, kCutOut };

struct ViewOptions {
  ViewMode mode = ViewMode::kPlate;
  float gain = 1;
  float gamma = 1;
  bool outlines = true;
  bool doubt = true;
  bool onion_skins = false;  // They show during a scrub in any case.
  bool transform_box = true;
};

// One open project and how the artist is working on it. The window's views read it and call it;
// nothing in this folder knows of them.
class Editor {
 public:
  Editor(std::unique_ptr<Session> session, std::size_t cache_bytes);

  Session& session() { return *session_; }
  const Session& session() const { return *session_; }
  const Project& project() const { return session_->project(); }
  const Shot& shot() const { return session_->shot(); }
  int frame() const { return playhead.frame(); }
  const FrameFeed& feed() const { return *feed_; }

  // Null if no shape is selected.
  const Shape* ActiveShape() const;
  // The selected shapes that can be edited on the present frame.
  std::vector<const Shape*> EditableSelection() const;
  bool CanEdit(const Shape& shape) const;
  // In the image, with the scrub in it if there is one.
  Outline ShownOutline(const Shape& shape, int frame) const;

  // From the image to the window.
  Homography ToWindow() const { return viewport.ToWindow() * steadying_; }
  // From the shape's own space to the window.
  Homography ToWindow(const Shape& shape) const;
  Outline OutlineInWindow(const Shape& shape, int frame) const {
    return Transformed(ShownOutline(shape, frame), ToWindow());
  }
  // Holds a shape still in the viewer, as it lies on the present frame. kNoId lets it go.
  void Stabilize(Id shape);
  bool stabilized() const { return stabilized_ != kNoId; }

  // The shape with `outline` keyed on the present frame, and rippled if that is on.
  Shape Keyed(Shape shape, const Outline& outline) const;
  // Each is one undo step. If `change` throws, nothing changes. EditShapes refuses a locked shape.
  void Edit(const std::string& label, const std::function<Project(Project)>& change,
            std::span<const Id> solve = {});
  void EditShapes(const std::string& label, std::vector<Id> shapes,
                  const std::function<Shape(Shape)>& change);
  void Commit(const std::string& label, std::span<const Id> solve = {});
  void Undo();
  void Redo();

  // The left button in the viewer.
  void Press(const Pointer& pointer);
  void Move(const Pointer& pointer);
  void Release();
  const Gesture* gesture() const { return gesture_.get(); }
  void CancelGesture();

  // Keeps the shape being drawn, if it has enough points.
  void FinishDrawing();
  void KeyScrub();

  // Takes in background results and moves playback on. Returns whether anything on screen changed.
  // Throws a background failure, once.
  bool Poll(double now);
  bool busy() const;
  void SetCacheBytes(std::size_t bytes);
  // The present frame's, while the view mode needs one. It may lag a moment behind an edit.
  const Picture& matte() const { return matte_; }

  Playhead playhead;
  Selection selection;
  std::map<Id, PointSet> pins;  // What an intelligent drag leaves in place.
  Tool tool = Tool::kSelect;
  bool ripple = false;  // Edits reach every key between the in and out points.
  std::optional<Pen> pen;
  LatentControl latent;
  LiftControl lift;
  Viewport viewport;
  ViewOptions view;
  double scale = 1;  // Of the interface: handles are this much larger, and so is the reach to them.
  std::vector<int> thumbnails;  // The frames that the filmstrip wants.

 private:
  struct MatteKey {
    std::int64_t revision = -1;
    int frame = 0;
    Vec2 scrubbed_to;
    bool operator==(const MatteKey&) const = default;
  };

  void AfterChange();
  bool Steady();
  bool PollMatte();

  std::unique_ptr<Session> session_;
  std::unique_ptr<FrameFeed> feed_;
  std::unique_ptr<Gesture> gesture_;
  Vec2 pressed_at_;
  bool dragging_ = false;

  Id stabilized_ = kNoId;
  int reference_frame_ = 0;
  int steadied_frame_ = 0;
  Homography steadying_;

  Picture matte_;
  MatteKey matte_key_;
  Worker matte_renderer_;
};

}  // namespace rotofold
