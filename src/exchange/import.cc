#include "exchange/import.h"

#include <functional>
#include <unordered_map>
#include <utility>

#include "base/text.h"
#include "exchange/animated_parts.h"
#include "exchange/track.h"
#include "plate/image_file.h"
#include "project/evaluate.h"
#include "project/json_text.h"
#include "project/validate.h"

namespace rotofold {
namespace {

void ForEachMatrix(Animated<Homography>& transform, const std::function<void(Homography&)>& visit) {
  visit(transform.constant);
  for (Key<Homography>& key : transform.keys) visit(key.value);
}

// Whether transforming the keys is the same as transforming what they interpolate to. Nuke's
// smooth keys treat x and y apart, and so do not survive a rotation.
bool CanBake(const Shape& shape) {
  const auto& m = shape.transform.constant.m;
  const bool smooth = shape.keys.size() > 2 && std::ranges::any_of(shape.keys, [](const auto& key) {
                        return key.interpolation == Interpolation::kSmooth;
                      });
  const bool affine = m[6] == 0 && m[7] == 0;
  return shape.transform.keys.empty() &&
         (shape.keys.size() == 1 || (affine && (!smooth || (m[1] == 0 && m[3] == 0))));
}

// Moves the transforms that never change into the points, which are then where the artist sees
// them.
void BakeStillTransforms(Project& project) {
  std::unordered_map<Id, Homography> inherited = {{kNoId, {}}};
  const auto inherit = [&](Id parent, Animated<Homography>& transform) {
    const auto found = inherited.find(parent);
    if (found == inherited.end()) return false;
    ForEachMatrix(transform, [&](Homography& matrix) { matrix = found->second * matrix; });
    return true;
  };
  for (Layer& layer : project.layers) {
    if (inherit(layer.parent, layer.transform) && layer.transform.keys.empty()) {
      inherited[layer.id] = std::exchange(layer.transform, {}).constant;
    }
  }
  for (Shape& shape : project.shapes) {
    inherit(shape.layer, shape.transform);
    if (!CanBake(shape)) continue;
    const Homography still = std::exchange(shape.transform, {}).constant;
    for (ShapeKey& key : shape.keys) key.value = Transformed(key.value, still);
  }
}

// Artists scale things to nothing to hide them; a project's transforms must be invertible.
void RepairSingularTransforms(Project& project) {
  const auto repair = [](Homography& matrix) {
    if (IsInvertible(matrix)) return;
    matrix.m[0] += 1e-6;
    matrix.m[4] += 1e-6;
  };
  for (Layer& layer : project.layers) ForEachMatrix(layer.transform, repair);
  for (Shape& shape : project.shapes) ForEachMatrix(shape.transform, repair);
}

// A Nuke node's root layer is only worth keeping beside others, or if it does something.
void DropIdleRoot(Project& project) {
  if (project.layers.empty()) return;
  const Layer root = project.layers[0];
  if (root != Layer{root.id, root.name} ||
      std::ranges::count(project.layers, kNoId, &Layer::parent) > 1) {
    return;
  }
  project.layers.erase(project.layers.begin());
  for (Layer& layer : project.layers) layer.parent = layer.parent == root.id ? kNoId : layer.parent;
  for (Shape& shape : project.shapes) shape.layer = shape.layer == root.id ? kNoId : shape.layer;
}

void TrimKeys(Shape& shape, FrameRange frames, Importer& importer) {
  if (frames.Contains(shape.keys.front().frame) && frames.Contains(shape.keys.back().frame)) return;
  importer.notes.Add("keys outside the footage moved to its ends", shape.name);
  const std::vector<ShapeKey> whole = std::exchange(shape.keys, {});
  const auto sample = [&](int frame) { return Interpolate(shape.topology, whole, frame); };
  for (const ShapeKey& key : whole) {
    const int frame = std::clamp(key.frame, frames.first, frames.last);
    if (!shape.keys.empty() && shape.keys.back().frame == frame) shape.keys.pop_back();
    shape.keys.push_back({frame, sample(frame), key.interpolation});
  }
  const auto is_cubic = [](const ShapeKey& key) {
    return key.interpolation != Interpolation::kLinear && key.interpolation != Interpolation::kHold;
  };
  if (whole.size() > 2 && shape.keys.size() > 1 && std::ranges::any_of(shape.keys, is_cubic)) {
    KeepInBetweens(sample, "smooth keys were moved", shape.name, shape, importer);
  }
}

// Without footage, the shot must reach over everything that moves.
void CoverAnimation(Project& project) {
  const FrameRange keys = KeySpan(project);
  FrameRange span = project.frames.value_or(keys);
  const auto cover = [&](const auto& list) {
    if (list.empty()) return;
    span = {std::min(span.first, list.front().frame), std::max(span.last, list.back().frame)};
  };
  if (project.frames) {
    for (const Shape& shape : project.shapes) cover(shape.keys);
  } else {
    ForEachKeyList(project, cover);
  }
  if (project.frames || span != keys) project.frames = span;
}

void Finish(Importer& importer, ImportFormat format) {
  Project& project = importer.project;
  for (Layer& layer : project.layers) layer.name = ValidUtf8(layer.name);
  for (Shape& shape : project.shapes) shape.name = ValidUtf8(shape.name);
  BakeStillTransforms(project);
  RepairSingularTransforms(project);
  if (format == ImportFormat::kNuke) DropIdleRoot(project);
  ShiftFrames(project, importer.options.frame_offset);
  if (const std::optional<FrameRange> frames = importer.options.frames) {
    for (Shape& shape : project.shapes) TrimKeys(shape, *frames, importer);
    project.frames = frames;
  } else if (!project.shapes.empty()) {
    CoverAnimation(project);
  }
  if (project.shapes.empty()) importer.notes.Add("the file has no shapes");
  Validate(project);
}

}  // namespace

ImportFormat ImportFormatOf(const std::filesystem::path& path) {
  const std::string extension = ExtensionOf(path);
  if (extension == ".nk" || extension == ".gizmo") return ImportFormat::kNuke;
  if (extension == ".fxs") return ImportFormat::kSilhouette;
  if (extension == ".ssf") return ImportFormat::kShake;
  throw Error("{}: cannot import: the name must end in .nk, .gizmo, .fxs or .ssf", path.string());
}

Imported ImportSplines(std::string_view text, ImportFormat format, std::string_view source,
                       const ImportOptions& options) {
  Importer importer(options, text.size());
  try {
    const auto read = format == ImportFormat::kNuke    ? ReadNuke
                      : format == ImportFormat::kShake ? ReadShake
                                                       : ReadSilhouette;
    read(DecodeText(std::string(text)), importer);
    Finish(importer, format);
  } catch (const Error& error) {
    throw Error("{}: {}", source, error.what());
  }
  Imported imported = {std::move(importer.project), importer.notes.Lines()};
  for (std::string& note : imported.notes) note = ValidUtf8(note);
  return imported;
}

}  // namespace rotofold
