#include "engine/import.h"

#include "base/error.h"
#include "base/file.h"
#include "project/evaluate.h"

namespace rotofold {

bool IsSplineFile(const std::filesystem::path& path) {
  try {
    ImportFormatOf(path);
    return true;
  } catch (const Error&) {
    return false;
  }
}

Imported ImportFile(const std::filesystem::path& path, const ImportOptions& options) {
  const ImportFormat format = ImportFormatOf(path);
  return ImportSplines(ReadFile(path, kMaxImportBytes), format, path.string(), options);
}

Imported ImportNukeText(std::string_view text, const ImportOptions& options) {
  return ImportSplines(text, ImportFormat::kNuke, "pasted text", options);
}

ImportOptions ImportOptionsFor(const Shot& shot, ImportFormat format) {
  ImportOptions options = {.size = shot.size};
  if (shot.plate) options.frames = shot.frames;
  if (format == ImportFormat::kNuke) options.frame_offset = -shot.NukeFrameOffset();
  return options;
}

std::vector<Id> AddImported(Project& project, const Project& imported) {
  const Id shift = NextId(project) - 1;
  const auto renumber = [&](Id& id) { id += id == kNoId ? 0 : shift; };
  for (Layer layer : imported.layers) {
    renumber(layer.id);
    renumber(layer.parent);
    project.layers.push_back(std::move(layer));
  }
  std::vector<Id> added;
  for (Shape shape : imported.shapes) {
    renumber(shape.id);
    renumber(shape.layer);
    added.push_back(shape.id);
    project.shapes.push_back(std::move(shape));
  }
  return added;
}

}  // namespace rotofold
