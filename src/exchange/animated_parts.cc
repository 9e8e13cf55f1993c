#include "exchange/animated_parts.h"

#include "base/error.h"
#include "project/limits.h"

namespace rotofold {

void ShiftFrames(Project& project, int offset) {
  if (offset < -kMaxFrameNumber || offset > kMaxFrameNumber) {
    throw Error("an offset of {} frames is out of range", offset);
  }
  ForEachKeyList(project, [&](auto& keys) {
    for (auto& key : keys) key.frame += offset;
  });
  for (Shape& shape : project.shapes) {
    if (shape.first_frame) *shape.first_frame += offset;
    if (shape.last_frame) *shape.last_frame += offset;
  }
  if (project.frames)
    project.frames = {project.frames->first + offset, project.frames->last + offset};
}

}  // namespace rotofold
