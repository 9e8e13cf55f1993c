#include "engine/guide.h"

#include <algorithm>

#include "base/error.h"
#include "evidence/guide_keys.h"

namespace rotofold {

std::shared_ptr<const Plate> OpenGuide(const Shot& shot, const std::filesystem::path& guide) {
  std::shared_ptr<const Plate> mattes = OpenPlate(guide);
  const PlateInfo& info = mattes->info();
  if (info.size != shot.size) {
    throw Error("{}: the guide is {}x{}, but the shot is {}x{}", guide.string(), info.size.width,
                info.size.height, shot.size.width, shot.size.height);
  }
  if (!shot.frames.empty() && Intersection(info.frames, shot.frames).empty()) {
    throw Error("{}: the guide has frames {} to {}, but the shot has {} to {}", guide.string(),
                info.frames.first, info.frames.last, shot.frames.first, shot.frames.last);
  }
  return mattes;
}

Shape ShapeFromGuide(const Shot& shot, const std::filesystem::path& guide, Progress& progress) {
  const std::shared_ptr<const Plate> mattes = OpenGuide(shot, guide);
  const FrameRange own = mattes->info().frames;
  Shape shape{.name = "guide"};
  shape.settings.guide = std::filesystem::absolute(guide);
  shape.keys =
      TraceGuideKeys(*mattes, shot.frames.empty() ? own : Intersection(own, shot.frames), progress);
  if (shape.keys.empty()) throw Error("{}: the guide is blank on every frame", guide.string());
  shape.topology.num_points = static_cast<int>(shape.keys[0].value.controls.size()) / 3;
  return shape;
}

}  // namespace rotofold
