#include "engine/shot.h"

#include "base/error.h"
#include "engine/import.h"
#include "engine/messages.h"
#include "plate/movie.h"
#include "project/evaluate.h"
#include "project/file.h"

namespace rotofold {
namespace {

void CheckFit(const Project& project, const PlateInfo& plate) {
  if (project.size && project.size != plate.size) {
    throw Error("size: the project is {}x{}, but its footage is {}x{}", project.size->width,
                project.size->height, plate.size.width, plate.size.height);
  }
  if (project.frames && Intersection(*project.frames, plate.frames).empty()) {
    throw Error("frames: {} to {} are outside the footage, which runs from {} to {}",
                project.frames->first, project.frames->last, plate.frames.first, plate.frames.last);
  }
  for (const Shape& shape : project.shapes) {
    for (const ShapeKey& key : shape.keys) {
      if (plate.frames.Contains(key.frame)) continue;
      throw Error(
          "shape \"{}\": the key on frame {} is outside the footage, which runs from {} "
          "to {}",
          shape.name, key.frame, plate.frames.first, plate.frames.last);
    }
  }
}

}  // namespace

Shot OpenShot(const Project& project) {
  return MakeShot(project,
                  project.plate.empty() ? nullptr : OpenPlate(project.plate, project.color_space));
}

Shot MakeShot(const Project& project, std::shared_ptr<const Plate> plate) {
  PlateInfo info;
  if (plate) {
    info = plate->info();
    CheckFit(project, info);
    info.frames = Intersection(info.frames, project.frames.value_or(info.frames));
  } else {
    if (!project.size) throw Error("the project has neither a \"plate\" nor a \"size\"");
    CheckImageSize(*project.size, "size");
    info = {*project.size, project.frames.value_or(KeySpan(project))};
  }
  std::error_code ignored;
  const bool movie =
      !IsImageName(project.plate) && std::filesystem::is_regular_file(project.plate, ignored);
  return {std::move(plate),
          info.size,
          info.frames,
          project.pixel_aspect.value_or(info.pixel_aspect),
          project.frame_rate.value_or(info.frame_rate),
          movie};
}

std::vector<Id> AllShapes(const Project& project) {
  std::vector<Id> ids(project.shapes.size());
  std::ranges::transform(project.shapes, ids.begin(), &Shape::id);
  return ids;
}

LoadedShot LoadShot(const std::filesystem::path& project_file) {
  if (IsImageName(project_file) || IsMovieName(project_file)) {
    throw Error("{0}: this is footage, and a project is needed; `rotofold {0}` starts one",
                project_file.string());
  }
  if (IsSplineFile(project_file)) {
    throw Error("{}: these are splines, and a project is needed; `rotofold import` makes one",
                project_file.string());
  }
  Project project = LoadProject(project_file);
  Shot shot = NamingFile(project_file, [&] { return OpenShot(project); });
  return {std::move(project), std::move(shot)};
}

}  // namespace rotofold
