#include "engine/drag.h"

#include "base/error.h"
#include "engine/spans.h"
#include "evidence/edge_magnet.h"
#include "project/evaluate.h"
#include "solver/drag_field.h"

namespace rotofold {
namespace {

std::optional<EdgeMagnet> MagnetFor(const Shot& shot, const Shape& shape, int frame,
                                    std::span<const Vec2> world, std::span<const int> dragged,
                                    std::span<const int> pinned) {
  if (!shot.plate || !shape.settings.use_edges || !shape.topology.closed || dragged.size() != 1)
    return std::nullopt;
  try {
    return EdgeMagnet(*shot.plate, frame, shape.topology, world, dragged[0], pinned);
  } catch (const Error&) {
    // The viewer names a frame that cannot be read, and its shapes can still be edited.
    return std::nullopt;
  }
}

}  // namespace

struct IntelligentDrag::State {
  Outline outline;
  std::vector<Vec2> world;
  Homography from_image;
  DragField field;
  std::optional<EdgeMagnet> magnet;
};

IntelligentDrag::IntelligentDrag(const Project& project, const Shot& shot, const Shape& shape,
                                 int frame, std::span<const int> dragged,
                                 std::span<const int> pinned) {
  // The first drag keys the frame, and after that its neighbours tell which points are in doubt.
  const SolvedFrame* solved = nullptr;
  for (const int near : {frame, frame - 1, frame + 1})
    solved = solved ? solved : FindSolvedFrame(shape, near);
  const std::vector<Vec2> world = WorldOutline(project, shape, frame).controls;
  state_ = std::make_unique<State>(
      OutlineAt(shape, frame), world, WorldTransform(project, shape, frame).Inverse(),
      DragField(shape.topology, ShapeManifold::Train(WorldKeys(project, shape)), world,
                solved ? solved->doubt : std::vector<double>(), dragged, pinned),
      MagnetFor(shot, shape, frame, world, dragged, pinned));
}

IntelligentDrag::~IntelligentDrag() = default;

Outline IntelligentDrag::Step(Vec2 offset) const {
  Outline outline = state_->outline;
  std::vector<Vec2> moved = state_->field.Moves(offset);
  std::ranges::transform(state_->world, moved, moved.begin(), std::plus());
  if (state_->magnet) moved = state_->magnet->Settled(std::move(moved), Length(offset));
  for (size_t i = 0; i < moved.size(); ++i) {
    if (moved[i] != state_->world[i]) outline.controls[i] = state_->from_image(moved[i]);
  }
  return outline;
}

}  // namespace rotofold
