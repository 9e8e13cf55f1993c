#pragma once

#include <filesystem>

#include "engine/shot.h"
#include "exchange/export.h"

namespace rotofold {

// The ExportOptions::frame_offset that puts the splines on the same pictures in the host.
int HostFrameOffset(const Shot& shot, ExportFormat format);

// ExportFormat::kNukeClipboard gives the text to paste into Nuke. Throws Error if a solution is
// stale.
Exported ExportText(const Project& project, const Shot& shot, ExportFormat format,
                    const ExportOptions& options, Progress& progress);

// Writes `path` atomically, in the format that its extension names. An SVG name with `####` in it
// gives a still for each frame. It may not replace `project_file`. The result has no text.
Exported ExportFile(const Project& project, const Shot& shot, const std::filesystem::path& path,
                    const ExportOptions& options, Progress& progress,
                    const std::filesystem::path& project_file = {});

// "3 shapes with 40 keys (9 drawn), on frames 1 to 50", in the host's frame numbers.
std::string DescribeExport(const Project& project, const Shot& shot, const ExportOptions& options,
                           const Exported& exported);

}  // namespace rotofold
