#include "exchange/export.h"

#include "base/error.h"
#include "exchange/delivery.h"
#include "plate/image_file.h"
#include "project/evaluate.h"

namespace rotofold {
namespace {

constexpr double kHdWidth = 1920;

struct Target {
  std::string_view extension;
  std::string (*write)(Delivery&);
  Host host;
};

// In the order of ExportFormat.
std::array<Target, 7> Targets() {
  using enum Interpolation;
  // Nuke's open splines are Beziers.
  const Host nuke = {.interpolations = {kLinear, kHold, kSmooth},
                     .layers = true,
                     .sparse_transforms = true,
                     .closed_bsplines = true,
                     .lifetimes = true,
                     .values = true};
  const Host silhouette = {.interpolations = {kLinear, kHold, kCatmullRom},
                           .layers = true,
                           .closed_bsplines = true,
                           .open_bsplines = true};
  return {{{".nk", WriteNuke, nuke},
           {".nk", WriteNukeClipboard, nuke},
           {".fxs", WriteSilhouette, silhouette},
           {".jsx", WriteAfterEffects},
           {".setting", WriteFusion},
           {".py", WriteBlender},
           {".svg", WriteSvg, {.values = true}}}};
}

}  // namespace

ExportFormat ExportFormatOf(const std::filesystem::path& path) {
  const auto targets = Targets();
  const auto found = std::ranges::find(targets, ExtensionOf(path), &Target::extension);
  if (found == targets.end()) {
    throw Error("{}: cannot export: the name must end in .nk, .fxs, .jsx, .setting, .py or .svg",
                path.string());
  }
  return static_cast<ExportFormat>(found - targets.begin());
}

Exported ExportSplines(const Project& project, ExportFormat format, const ExportOptions& options,
                       Progress& progress) {
  const FrameRange shot = *project.frames;
  if (project.shapes.empty()) throw Error("there are no shapes to export");
  if (const auto frames = options.frames;
      frames && (frames->empty() || Intersection(*frames, shot) != *frames)) {
    throw Error("frames {} to {} are not within the shot's {} to {}", frames->first, frames->last,
                shot.first, shot.last);
  }
  ExportOptions settled = options;
  settled.tolerance = options.tolerance.value_or(project.size->width / kHdWidth);
  Target target = Targets()[static_cast<size_t>(format)];
  if (options.every_frame) target.host.layers = false;
  Delivery delivery = Deliver(project, target.host, settled, progress);
  Exported exported = {target.write(delivery), delivery.notes.Lines()};
  for (const Shape& shape : delivery.project.shapes) {
    exported.keys += std::ssize(shape.keys);
    exported.artist_keys += std::ssize(FindShape(project, shape.id)->keys);
  }
  return exported;
}

}  // namespace rotofold
