#include "engine/export.h"

#include <utility>

#include "base/file.h"
#include "engine/messages.h"
#include "engine/output_guard.h"
#include "plate/frame_pattern.h"

namespace rotofold {
namespace {

Project WithFormat(Project project, const Shot& shot) {
  project.size = shot.size;
  project.frames = shot.frames;
  project.pixel_aspect = shot.pixel_aspect;
  project.frame_rate = shot.frame_rate;
  return project;
}

}  // namespace

int HostFrameOffset(const Shot& shot, ExportFormat format) {
  const bool nuke = format == ExportFormat::kNuke || format == ExportFormat::kNukeClipboard;
  // Blender too shows a movie's first picture on frame 1.
  return nuke || format == ExportFormat::kBlender ? shot.NukeFrameOffset() : 0;
}

Exported ExportText(const Project& project, const Shot& shot, ExportFormat format,
                    const ExportOptions& options, Progress& progress) {
  return ExportSplines(WithFormat(project, shot), format, options, progress);
}

Exported ExportFile(const Project& project, const Shot& shot, const std::filesystem::path& path,
                    const ExportOptions& options, Progress& progress,
                    const std::filesystem::path& project_file) {
  const ExportFormat format = ExportFormatOf(path);
  const Project whole = WithFormat(project, shot);
  const auto stills = format == ExportFormat::kSvg ? FramePattern::Parse(path) : std::nullopt;
  const OutputGuard guard(project, {project_file});
  guard.Check(path);
  // For a sequence too, so that a fault on any frame is found before a file is written.
  Exported exported = ExportSplines(whole, format, options, progress);
  const std::string text = std::exchange(exported.text, {});
  if (!stills) {
    WriteFile(path, text);
    return exported;
  }
  const FrameRange frames = options.frames.value_or(shot.frames);
  const auto still_path = [&](int frame) { return stills->Path(frame + options.frame_offset); };
  for (int frame = frames.first; frame <= frames.last; ++frame) guard.Check(still_path(frame));
  ExportOptions still = options;
  for (int frame = frames.first; frame <= frames.last; ++frame) {
    still.frames = {frame, frame};
    WriteFile(still_path(frame), ExportSplines(whole, format, still, progress).text,
              Durability::kSurvivesKill);
  }
  return exported;
}

std::string DescribeExport(const Project& project, const Shot& shot, const ExportOptions& options,
                           const Exported& exported) {
  const FrameRange frames = options.frames.value_or(shot.frames);
  const auto all = std::ssize(project.shapes);
  const auto chosen = options.shapes.empty() ? all : std::ssize(options.shapes);
  return fmt::format("{}{} with {} ({} drawn), on frames {} to {}",
                     chosen < all ? fmt::format("{} of ", chosen) : "", Counted(all, "shape"),
                     Counted(exported.keys, "key"), exported.artist_keys,
                     frames.first + options.frame_offset, frames.last + options.frame_offset);
}

}  // namespace rotofold
