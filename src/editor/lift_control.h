#pragma once

#include <optional>
#include <string>

#include "engine/session.h"
#include "lift/orbit.h"

namespace rotofold {

// The state behind the 3D panel: one shape lifted over a range of frames, in the background, and
// the place from which it is seen.
class LiftControl {
 public:
  struct Lifted {
    Id shape = kNoId;
    std::optional<lift::OrbitScene> scene;
    std::string remark;  // Why there is no scene, or why its depths are in doubt.
  };

  // Starts lifting, unless that is done or under way, or the session is still solving. Only a panel
  // that is on screen asks, so a hidden one costs nothing.
  void Want(const Session& session, const Shape& shape, FrameRange frames);
  // Returns whether there is a new result to show.
  bool Poll() { return lifter_.Poll(); }
  bool busy() const { return lifter_.busy(); }

  // The last result, which lags behind an edit.
  const Lifted& lifted() const { return lifted_; }

  lift::Orbit orbit() const { return orbit_; }
  // As if the object were a ball under the pointer; `drag` is in radians.
  void Turn(Vec2 drag);
  void ViewFromCamera() { orbit_ = {}; }

 private:
  std::optional<Shape> shape_;
  FrameRange frames_;
  Lifted lifted_;
  lift::Orbit orbit_ = {.yaw = 0.7, .pitch = 0.3};
  Worker lifter_;
};

}  // namespace rotofold
