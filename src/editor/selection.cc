#include "editor/selection.h"

#include "project/edit_project.h"
#include "project/evaluate.h"

namespace rotofold {

const PointSet& Selection::PointsOf(Id shape) const {
  static const PointSet none;
  const auto found = points.find(shape);
  return found == points.end() ? none : found->second;
}

int Selection::PointCount() const {
  int count = 0;
  for (const auto& [shape, set] : points) count += std::ssize(set);
  return count;
}

void Selection::SelectOnly(Id shape) { *this = {{shape}}; }

void Selection::Add(Id shape) {
  std::erase(shapes, shape);
  shapes.push_back(shape);
  layer = kNoId;
}

void Selection::Add(Id shape, int point) {
  Add(shape);
  points[shape].insert(point);
}

void Selection::Toggle(Id shape) {
  points.erase(shape);
  if (std::erase(shapes, shape) == 0) Add(shape);
}

void Selection::Toggle(Id shape, int point) {
  if (points[shape].erase(point) == 0) Add(shape, point);
}

void Selection::ClearPoints() {
  points.clear();
  pivot.reset();
}

void Selection::Prune(const Project& project) {
  std::erase_if(shapes, [&](Id id) { return !FindShape(project, id); });
  std::erase_if(points, [&](const auto& entry) {
    const Shape* shape = FindShape(project, entry.first);
    return !shape || !IsEditable(project, *shape) || entry.second.empty() ||
           *entry.second.rbegin() >= shape->topology.num_points;
  });
  if (!FindLayer(project, layer)) layer = kNoId;
}

}  // namespace rotofold
