#include "engine/export.h"

#include "cli/command.h"
#include "cli/names.h"
#include "cli/values.h"
#include "engine/messages.h"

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
        {"--shapes", "Only these shapes, by name or as #ID", &shapes_},
        {"--offset",
         "Added to every frame number (default: 1 from a movie to Nuke or Blender, else 0)",
         &offset_},
    };
  }

  void Run(const CommandContext& context) override {
    if (options_.tolerance && !(*options_.tolerance > 0 && std::isfinite(*options_.tolerance))) {
      throw UsageError("--tolerance must be above 0");
    }
    if (!frames_.empty()) options_.frames = ParseFrames(frames_);
    const ExportFormat format = ExportFormatOf(out_);
    const LoadedShot loaded = LoadShot(project_);
    options_.frame_offset = offset_.value_or(HostFrameOffset(loaded.shot, format));
    const Exported exported = NamingFile(project_, [&] {
      options_.shapes = ShapesNamed(loaded.project, shapes_);
      return ExportFile(loaded.project, loaded.shot, out_, options_, context.progress, project_);
    });
    PrintNotes(exported.notes);
    fmt::print("Exported {}: {}\n", DescribeExport(loaded.project, loaded.shot, options_, exported),
               out_.string());
  }

 private:
  std::filesystem::path project_;
  std::filesystem::path out_;
  std::string frames_;
  std::vector<std::string> shapes_;
  std::optional<int> offset_;
  ExportOptions options_;
};

const Registration<ExportCommand> kExport("export", "Write editable splines for another tool",
                                          "shot.json --out roto.nk");

}  // namespace
}  // namespace rotofold
