#include "engine/drag.h"

#include "engine/spans.h"
#include "project/evaluate.h"
#include "solver/drag_field.h"

namespace rotofold {

struct IntelligentDrag::State {
  Outline outline;
  std::vector<Vec2> world;
  Homography from_image;
  DragField field;
};

IntelligentDrag::IntelligentDrag(const Project& project, const Shape& shape, int frame,
                                 std::span<const int> dragged, std::span<const int> pinned) {
  // The first drag keys the frame, and after that its neighbours tell which points are in doubt.
  const SolvedFrame* solved = nullptr;
  for (const int near : {frame, frame - 1, frame + 1})
    solved = solved ? solved : FindSolvedFrame(shape, near);
  const std::vector<Vec2> world = WorldOutline(project, shape, frame).controls;
  state_ = std::make_unique<State>(
      OutlineAt(shape, frame), world, WorldTransform(project, shape, frame).Inverse(),
      DragField(shape.topology, ShapeManifold::Train(WorldKeys(project, shape)), world,
                solved ? solved->doubt : std::vector<double>(), dragged, pinned));
}

IntelligentDrag::~IntelligentDrag() = default;

Outline IntelligentDrag::Step(Vec2 offset) const {
  Outline outline = state_->outline;
  const std::vector<Vec2> moves = state_->field.Moves(offset);
  for (size_t i = 0; i < moves.size(); ++i) {
    if (moves[i] != Vec2{}) outline.controls[i] = state_->from_image(state_->world[i] + moves[i]);
  }
  return outline;
}

}  // namespace rotofold
