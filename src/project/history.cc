#include "project/history.h"

#include <unordered_map>

namespace rotofold {

History::History(const Project& start) : states_{Capture(start, {})} {}

History::State History::Capture(const Project& project, const State& similar) {
  State state = {similar.label, similar.without_shapes};
  Project rest = project;
  std::vector<Shape> shapes = std::exchange(rest.shapes, {});
  if (rest != *similar.without_shapes) state.without_shapes = std::move(rest);

  std::unordered_map<Id, const Shared<Shape>*> known;
  for (const Shared<Shape>& shape : similar.shapes) known[shape->id] = &shape;
  state.shapes.reserve(shapes.size());
  for (Shape& shape : shapes) {
    const auto same = known.find(shape.id);
    if (same != known.end() && **same->second == shape) {
      state.shapes.push_back(*same->second);
    } else {
      state.shapes.emplace_back(std::move(shape));
    }
  }
  return state;
}

bool History::Record(std::string label, const Project& project) {
  const State& present = states_[present_];
  State next = Capture(project, present);
  if (next.without_shapes == present.without_shapes && next.shapes == present.shapes) return false;
  next.label = std::move(label);
  states_.resize(++present_);
  states_.push_back(std::move(next));
  return true;
}

void History::Amend(const Project& project) {
  states_[present_] = Capture(project, states_[present_]);
}

Project History::Undo() {
  if (CanUndo()) --present_;
  return Present();
}

Project History::Redo() {
  if (CanRedo()) ++present_;
  return Present();
}

Project History::Present() const {
  const State& state = states_[present_];
  Project project = *state.without_shapes;
  project.shapes.reserve(state.shapes.size());
  for (const Shared<Shape>& shape : state.shapes) project.shapes.push_back(*shape);
  return project;
}

}  // namespace rotofold
