#pragma once

#include <map>
#include <vector>

#include "project/document.h"
#include "project/edit_points.h"

namespace rotofold {

struct Selection {
  std::vector<Id> shapes;         // The last is the active one, which the panels show.
  std::map<Id, PointSet> points;  // Of those shapes.
  Id layer = kNoId;               // A selected layer, where new shapes go.
  std::optional<Vec2> pivot;      // Of the transform box, in the image, once it has been moved.

  bool Has(Id shape) const { return std::ranges::find(shapes, shape) != shapes.end(); }
  bool Has(Id shape, int point) const { return PointsOf(shape).contains(point); }
  const PointSet& PointsOf(Id shape) const;
  int PointCount() const;
  Id Active() const { return shapes.empty() ? kNoId : shapes.back(); }

  // Each makes the shape the active one.
  void SelectOnly(Id shape);
  void Add(Id shape);
  void Add(Id shape, int point);

  void Toggle(Id shape);
  void Toggle(Id shape, int point);
  void ClearPoints();

  // Forgets what the project no longer has, and points that cannot be edited.
  void Prune(const Project& project);
};

}  // namespace rotofold
