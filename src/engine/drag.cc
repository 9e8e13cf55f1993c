#include "engine/drag.h"

#include <future>

#include "engine/spans.h"
#include "evidence/edge_magnet.h"
#include "project/evaluate.h"
#include "solver/drag_field.h"

namespace rotofold {
namespace {

// Not valid if the drag follows no edge.
std::shared_future<EdgeMagnet> MagnetFor(const std::shared_ptr<const Plate>& footage,
                                         const Shape& shape, int frame,
                                         const std::vector<Vec2>& world,
                                         std::span<const int> dragged,
                                         std::span<const int> pinned) {
  if (!footage || !shape.settings.use_edges || !shape.topology.closed || dragged.size() != 1)
    return {};
  return std::async(std::launch::async, [=, topology = shape.topology, point = dragged[0],
                                         pins = std::vector(pinned.begin(), pinned.end())] {
    return EdgeMagnet(*footage, frame, topology, world, point, pins);
  });
}

}  // namespace

struct IntelligentDrag::State {
  Outline outline;
  std::vector<Vec2> world;
  Homography from_image;
  DragField field;
  std::shared_future<EdgeMagnet> magnet;
};

IntelligentDrag::IntelligentDrag(const Project& project,
                                 const std::shared_ptr<const Plate>& footage, const Shape& shape,
                                 int frame, std::span<const int> dragged,
                                 std::span<const int> pinned, const LatentMap* map) {
  // The first drag keys the frame, and after that its neighbours tell which points are in doubt.
  const SolvedFrame* solved = nullptr;
  for (const int near : {frame, frame - 1, frame + 1})
    solved = solved ? solved : FindSolvedFrame(shape, near);
  const std::vector<Vec2> world = WorldOutline(project, shape, frame).controls;
  const KeyControls keys = WorldKeys(project, shape);
  const ShapeManifold manifold =
      map && map->keys == keys ? map->manifold : ShapeManifold::Train(keys);
  state_ = std::make_unique<State>(
      OutlineAt(shape, frame), world, WorldTransform(project, shape, frame).Inverse(),
      DragField(shape.topology, manifold, world, solved ? solved->doubt : std::vector<double>(),
                dragged, pinned),
      MagnetFor(footage, shape, frame, world, dragged, pinned));
}

IntelligentDrag::~IntelligentDrag() = default;

Outline IntelligentDrag::Step(Vec2 offset) const { return Moved(offset, state_->magnet.valid()); }

Outline IntelligentDrag::QuickStep(Vec2 offset) const {
  const auto& magnet = state_->magnet;
  return Moved(offset, magnet.valid() &&
                           magnet.wait_for(std::chrono::seconds(0)) == std::future_status::ready);
}

Outline IntelligentDrag::Moved(Vec2 offset, bool to_edge) const {
  Outline outline = state_->outline;
  std::vector<Vec2> moved = state_->field.Moves(offset);
  std::ranges::transform(state_->world, moved, moved.begin(), std::plus());
  if (to_edge) moved = state_->magnet.get().Settled(std::move(moved), Length(offset));
  for (size_t i = 0; i < moved.size(); ++i) {
    if (moved[i] != state_->world[i]) outline.controls[i] = state_->from_image(moved[i]);
  }
  return outline;
}

}  // namespace rotofold
