#include "project/edit_project.h"

#include <map>
#include <set>

#include <fmt/core.h>

#include "base/error.h"
#include "project/edit_shape.h"
#include "project/evaluate.h"
#include "project/gaps.h"

namespace rotofold {
namespace {

// Hands out names that the project does not have yet.
class Namer {
 public:
  explicit Namer(const Project& project) {
    for (const Shape& shape : project.shapes) last_numbers_.emplace(shape.name, 1);
    for (const Layer& layer : project.layers) last_numbers_.emplace(layer.name, 1);
  }

  std::string Take(const std::string& stem) {
    std::string name = stem;
    while (!last_numbers_.emplace(name, 1).second) {
      name = fmt::format("{} {}", stem, ++last_numbers_[stem]);
    }
    return name;
  }

 private:
  std::map<std::string, int> last_numbers_;  // For each name in use, the last number put after it.
};

}  // namespace

std::vector<const Layer*> Ancestry(const Project& project, Id layer) {
  std::vector<const Layer*> layers;
  for (const Layer* at = FindLayer(project, layer); at; at = FindLayer(project, at->parent)) {
    layers.push_back(at);
  }
  return layers;
}

std::string UnusedName(const Project& project, const std::string& stem) {
  return Namer(project).Take(stem);
}

bool IsLockedAgainstEditing(const Project& project, const Shape& shape) {
  return shape.locked || std::ranges::any_of(Ancestry(project, shape.layer), &Layer::locked);
}

void RefuseIfLocked(const Project& project, const Shape& shape) {
  if (IsLockedAgainstEditing(project, shape)) throw Error("\"{}\" is locked", shape.name);
}

bool IsEditable(const Project& project, const Shape& shape) {
  return IsShown(project, shape) && !IsLockedAgainstEditing(project, shape);
}

Project InsertPoint(const Project& project, Id shape, CurvePlace place) {
  Project refined = project;
  Shape& changed = *FindShape(refined, shape);
  changed = InsertPoint(std::move(changed), place);
  KeepFresh(project, refined);
  return refined;
}

Project AddShape(Project project, Shape shape) {
  shape.id = NextId(project);
  project.shapes.push_back(std::move(shape));
  return project;
}

Project AddLayer(Project project, std::span<const Id> shapes) {
  Layer layer = {NextId(project), UnusedName(project, "Layer")};
  if (!shapes.empty()) layer.parent = FindShape(project, shapes.front())->layer;
  for (const Id id : shapes) {
    Shape& shape = *FindShape(project, id);
    if (shape.layer == layer.parent) shape.layer = layer.id;
  }
  project.layers.push_back(std::move(layer));
  return project;
}

Project RemoveItems(Project project, std::span<const Id> ids) {
  std::set<Id> removed(ids.begin(), ids.end());
  for (const Layer& layer : project.layers) {
    for (const Layer* outer : Ancestry(project, layer.parent)) {
      if (removed.contains(outer->id)) removed.insert(layer.id);
    }
  }
  for (const Shape& shape : project.shapes) {
    if (removed.contains(shape.layer)) removed.insert(shape.id);
  }
  std::erase_if(project.layers, [&](const Layer& layer) { return removed.contains(layer.id); });
  std::erase_if(project.shapes, [&](const Shape& shape) { return removed.contains(shape.id); });
  for (Shape& shape : project.shapes) {
    std::erase_if(shape.settings.occluders, [&](Id id) { return removed.contains(id); });
  }
  return project;
}

Project ReorderShape(Project project, Id shape, int index) {
  std::vector<Shape>& shapes = project.shapes;
  const auto from = std::ranges::find(shapes, shape, &Shape::id);
  Shape moved = std::move(*from);
  shapes.erase(from);
  shapes.insert(shapes.begin() + std::clamp<int>(index, 0, std::ssize(shapes)), std::move(moved));
  return project;
}

Project ReparentShape(Project project, Id shape, Id layer, FrameRange shot) {
  Shape& moved = *FindShape(project, shape);
  Animated<Homography> transform;
  bool same_space = true;
  for (int frame = shot.first; frame <= shot.last; ++frame) {
    const Homography space = LayerTransform(project, layer, frame);
    same_space = same_space && space == LayerTransform(project, moved.layer, frame);
    transform.keys.push_back({frame, space.Inverse() * WorldTransform(project, moved, frame)});
  }
  if (!same_space) moved.transform = std::move(transform);
  moved.layer = layer;
  return project;
}

Project ExtractShapes(const Project& project, std::span<const Id> shapes) {
  const std::set<Id> wanted(shapes.begin(), shapes.end());
  Project part = project;
  std::erase_if(part.shapes, [&](const Shape& shape) { return !wanted.contains(shape.id); });
  std::set<Id> layers;
  for (Shape& shape : part.shapes) {
    for (const Layer* layer : Ancestry(project, shape.layer)) layers.insert(layer->id);
    std::erase_if(shape.settings.occluders, [&](Id id) { return !wanted.contains(id); });
  }
  std::erase_if(part.layers, [&](const Layer& layer) { return !layers.contains(layer.id); });
  return part;
}

Project PasteShapes(Project project, Project source) {
  Namer namer(project);
  const bool same_layers = std::ranges::all_of(source.layers, [&](const Layer& layer) {
    const Layer* known = FindLayer(project, layer.id);
    return known && *known == layer;
  });
  std::map<Id, Id> new_ids = {{kNoId, kNoId}};
  Id next = NextId(project);
  for (const Layer& layer : source.layers) new_ids[layer.id] = same_layers ? layer.id : next++;
  for (const Shape& shape : source.shapes) new_ids[shape.id] = next++;

  if (same_layers) source.layers.clear();
  for (Layer& layer : source.layers) {
    layer.id = new_ids[layer.id];
    layer.parent = new_ids[layer.parent];
    layer.name = namer.Take(layer.name);
    project.layers.push_back(std::move(layer));
  }
  for (Shape& shape : source.shapes) {
    shape.id = new_ids[shape.id];
    shape.layer = new_ids[shape.layer];
    shape.name = namer.Take(shape.name);
    for (Id& occluder : shape.settings.occluders) occluder = new_ids[occluder];
    project.shapes.push_back(std::move(shape));
  }
  return project;
}

}  // namespace rotofold
