#include "fuzz/checks.h"

#include <algorithm>
#include <cstdlib>

#include "base/error.h"
#include "base/parallel.h"
#include "exchange/export.h"
#include "project/evaluate.h"
#include "project/file.h"
#include "project/gaps.h"

namespace rotofold {
namespace {

// An export's cost rightly follows the frames and the shapes, so only a few of each are tried.
constexpr int kExportedFrames = 6;
constexpr size_t kExportedShapes = 3;
constexpr size_t kExportFormats = 7;

bool IsWithin(std::span<const Vec2> points, double limit) {
  return std::ranges::all_of(points, [&](Vec2 p) { return Length(p) <= limit; });
}

bool HasWord(std::string_view text, std::string_view word) {
  for (size_t at = text.find(word); at < text.size(); at = text.find(word, at + 1)) {
    if (at + word.size() == text.size() || std::isalpha(text[at + word.size()]) == 0) return true;
  }
  return false;
}

void CheckOutlines(const Project& project, const Shape& shape) {
  for (const double step : {-1.0, 0.5, 1.0}) {
    const double frame = shape.keys[0].frame + step;
    const Outline outline = OutlineAt(shape, frame);
    Require(std::ssize(outline.controls) == shape.topology.NumControls(), "every point is there");
    Require(IsWithin(outline.controls, 1e15), "an outline is finite");
    const double opacity = EffectiveOpacity(project, shape, frame);
    Require(0 <= opacity && opacity <= 1, "opacity is from 0 to 1");
    WorldOutline(project, shape, frame);
  }
}

// Whether nothing is so extreme that the rounding in a foreign file could take it past a limit.
bool IsTame(const Project& project) {
  const auto is_still = [](const auto& item) { return item.transform == Animated<Homography>(); };
  const auto is_small = [](const ShapeKey& key) {
    return IsWithin(key.value.controls, 1e5) && IsWithin(key.value.feather, 1e5);
  };
  return std::ranges::all_of(project.layers, is_still) &&
         std::ranges::all_of(project.shapes, [&](const Shape& shape) {
           return is_still(shape) && std::ranges::all_of(shape.keys, is_small) &&
                  shape.solution.empty();
         });
}

void CheckExport(Project project, ExportFormat format) {
  const int first = project.shapes[0].keys[0].frame;
  project.frames = {first, first + kExportedFrames - 1};
  project.size = project.size.value_or(Size{1920, 1080});
  project.pixel_aspect = project.pixel_aspect.value_or(1);
  project.frame_rate = project.frame_rate.value_or(24);
  project.shapes.resize(std::min(project.shapes.size(), kExportedShapes));
  for (Shape& shape : project.shapes) {
    // Stale solutions are refused, and no mutation would hit on the right hash.
    for (SolvedGap& gap : shape.solution) gap.inputs = GapInputs(project, shape, gap.Range());
    std::erase(shape.name, 'n');  // So that it cannot be taken for a number below.
  }
  for (Layer& layer : project.layers) std::erase(layer.name, 'n');
  std::string text;
  try {
    Progress progress;
    text = ExportSplines(project, format, {}, progress).text;
  } catch (const Error&) {
    return;
  }
  Require(!HasWord(text, "nan") && !HasWord(text, "inf"), "an export holds only finite numbers");
  if (format > ExportFormat::kSilhouette) return;  // The rest have no reader.
  try {
    const bool nuke = format != ExportFormat::kSilhouette;
    const Imported again = ImportSplines(
        text, nuke ? ImportFormat::kNuke : ImportFormat::kSilhouette, "export", {project.size});
    Require(again.project.shapes.size() == project.shapes.size(), "every shape comes back");
  } catch (const Error& error) {
    Require(!IsTame(project), error.what());
  }
}

}  // namespace

void Require(bool condition, std::string_view promise) {
  if (condition) return;
  fmt::print(stderr, "broken promise: {}\n", promise);
  std::abort();
}

void CheckProject(Project project, size_t choice) {
  SetThreadCount(1);
  // Where footage is found depends on the disk.
  project.plate.clear();
  for (Shape& shape : project.shapes) shape.settings.guide.clear();
  Require(ParseProject(FormatProject(project, "saved"), "saved") == project,
          "saving loses nothing");
  for (const Shape& shape : project.shapes) CheckOutlines(project, shape);
  if (project.shapes.empty()) return;
  CheckExport(std::move(project), static_cast<ExportFormat>(choice % kExportFormats));
}

void CheckImport(std::string_view text, ImportFormat format) {
  ImportOptions options = {.keep_in_betweens = text.size() % 5 != 0};
  if (text.size() % 3 == 0) options = {Size{640, 480}, FrameRange{2, 20}, -1};
  Project project;
  try {
    project = ImportSplines(text, format, "input", options).project;
  } catch (const Error&) {
    return;
  }
  CheckProject(std::move(project), text.size());
}

}  // namespace rotofold
