#include "editor/lift_control.h"

#include <numbers>

#include "engine/lift.h"

namespace rotofold {

void LiftControl::Want(const Session& session, const Shape& shape, FrameRange frames) {
  if (session.drafting() || session.solving() != kNoId) return;
  if (shape_ == shape && frames_ == frames) return;
  shape_ = shape;
  frames_ = frames;
  lifter_.Start([this, project = session.snapshot(), shot = session.shot(), shape,
                 frames](Progress& progress) {
    Lifted made{shape.id};
    try {
      const lift::Reconstruction result = LiftShape(*project, shot, shape, frames, progress);
      made.scene.emplace(result);
      made.remark = result.doubt;
    } catch (const Error& error) {
      made.remark = std::string("This shape cannot be lifted: ") + error.what();
    }
    return [this, made = std::move(made)] { lifted_ = made; };
  });
}

void LiftControl::Turn(Vec2 drag) {
  orbit_.yaw -= drag.x;
  orbit_.pitch = std::clamp(orbit_.pitch + drag.y, -std::numbers::pi / 2, std::numbers::pi / 2);
}

}  // namespace rotofold
