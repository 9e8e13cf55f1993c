#include "engine/export.h"

#include "base/error.h"
#include "cli/command.h"
#include "cli/values.h"

namespace rotofold {
namespace {

class ExportCommand : public Command {
 public:
  std::vector<Argument> Arguments() override {
    return {
        {"PROJECT", "The project, solved or not", &project_, true},
        {"--out",
         "Nuke (.nk), Silhouette (.fxs), After Effects (.jsx), Fusion (.setting), Blender (.py) or "
         "SVG (.svg, or ####.svg for stills)",
         &out_, true},
        {"--tolerance", "Pixels that in-betweens may stray (default: 1 at a width of 1920)",
         &options_.tolerance},
        {"--every-frame", "Key every frame, with transforms baked in", &options_.every_frame},
        {"--frames", "Only these frames, as A-B", &frames_},
        {"--offset", "Frames to add to every frame number", &options_.frame_offset},
    };
  }

  void Run(const CommandContext& context) override {
    if (options_.tolerance && !(*options_.tolerance > 0 && std::isfinite(*options_.tolerance))) {
      throw UsageError("--tolerance must be above 0");
    }
    if (!frames_.empty()) options_.frames = ParseFrames(frames_);
    const auto [project, shot] = LoadShot(project_);
    Exported exported;
    try {
      exported = ExportFile(project, shot, out_, options_, context.progress, project_);
    } catch (const Error& error) {
      throw Error("{}: {}", project_.string(), error.what());
    }
    PrintNotes(exported.notes);
    fmt::print("shapes: {}, frames: {}, keys drawn: {}, keys exported: {}\n", project.shapes.size(),
               options_.frames.value_or(shot.frames).size(), exported.artist_keys, exported.keys);
  }

 private:
  std::filesystem::path project_;
  std::filesystem::path out_;
  std::string frames_;
  ExportOptions options_;
};

const Registration<ExportCommand> kExport("export", "Write editable splines for another tool");

}  // namespace
}  // namespace rotofold
