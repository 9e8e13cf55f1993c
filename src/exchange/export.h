#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/progress.h"
#include "project/document.h"

// Editable splines for other applications. docs/exchange.md says what each one receives.

namespace rotofold {

enum class ExportFormat {
  kNuke,
  kNukeClipboard,  // The node alone, to paste into an open script.
  kSilhouette,
  kAfterEffects,
  kFusion,
  kBlender,
  kSvg,
};

// By the extension. Throws Error for any other.
ExportFormat ExportFormatOf(const std::filesystem::path& path);

struct ExportOptions {
  // How far, in pixels, the host's in-betweens may stray. By default 1 at a width of 1920.
  std::optional<double> tolerance;
  bool every_frame = false;          // Key each frame, with all transforms baked into the points.
  std::optional<FrameRange> frames;  // By default the whole shot.
  int frame_offset = 0;              // Added to the project's frame numbers.
  std::vector<Id> shapes;            // Empty for all.
};

struct Exported {
  std::string text;
  std::vector<std::string> notes;  // A line for each thing that the host cannot hold.
  // Over all the shapes.
  std::int64_t artist_keys = 0;
  std::int64_t keys = 0;
};

// The project's size, frames, pixel aspect and frame rate must be set, as engine/export.h does.
// Throws Error if a solution is stale.
Exported ExportSplines(const Project& project, ExportFormat format, const ExportOptions& options,
                       Progress& progress);

}  // namespace rotofold
