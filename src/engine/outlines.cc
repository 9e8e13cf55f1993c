#include "engine/outlines.h"

#include "project/evaluate.h"
#include "spline/curve.h"

namespace rotofold {

Polyline FlatOutline(const Project& project, const Shape& shape, int frame) {
  constexpr double kTolerance = 0.25;  // Pixels.
  return {Flatten(shape.topology, WorldOutline(project, shape, frame).controls, kTolerance),
          shape.topology.closed};
}

std::vector<Polyline> OccluderOutlines(const Project& project, const Shot& shot, const Shape& shape,
                                       int frame) {
  std::vector<Polyline> outlines;
  for (const Id id : shape.settings.occluders) {
    const Shape* occluder = FindShape(project, id);
    if (occluder && !occluder->keys.empty() && Lifetime(*occluder, shot.frames).Contains(frame)) {
      outlines.push_back(FlatOutline(project, *occluder, frame));
    }
  }
  return outlines;
}

}  // namespace rotofold
