#include "engine/import.h"

#include <fmt/core.h>

#include "cli/command.h"
#include "cli/values.h"
#include "engine/messages.h"
#include "engine/output_guard.h"
#include "project/file.h"

namespace rotofold {
namespace {

class ImportCommand : public Command {
 public:
  std::vector<Argument> Arguments() override {
    return {
        {"FILE", "Nuke (.nk, .gizmo), Silhouette (.fxs) or Mocha (.ssf) splines", &file_, true},
        {"--out", "The project to write", &out_, true},
        {"--size", "The size of the image that they were drawn on, as WxH", &size_},
        {"--plate", "The footage that they were drawn on, for solving", &plate_},
        {"--offset", "Added to every frame number (default: -1 from Nuke onto a movie, else 0)",
         &offset_},
        {"--keys-only", "Key only the frames that the artist keyed", &keys_only_},
    };
  }

  void Run(const CommandContext& /*context*/) override {
    Project footage = {.plate = plate_};
    OutputGuard(footage, {file_}).Check(out_);
    CheckProjectName(out_);
    if (!size_.empty()) footage.size = ParseSize(size_);
    ImportOptions options = {.size = footage.size};
    if (!plate_.empty()) options = ImportOptionsFor(OpenShot(footage), ImportFormatOf(file_));
    options.frame_offset = offset_.value_or(options.frame_offset);
    options.keep_in_betweens = !keys_only_;
    const Imported imported = ImportFile(file_, options);
    if (!plate_.empty()) AddImported(footage, imported.project);
    SaveProject(plate_.empty() ? imported.project : footage, out_);
    PrintNotes(imported.notes);
    fmt::print("Imported {} and {}: {}\n", Counted(std::ssize(imported.project.shapes), "shape"),
               Counted(std::ssize(imported.project.layers), "layer"), out_.string());
  }

 private:
  std::filesystem::path file_;
  std::filesystem::path out_;
  std::filesystem::path plate_;
  std::string size_;
  std::optional<int> offset_;
  bool keys_only_ = false;
};

const Registration<ImportCommand> kImport(
    "import", "Make a project from another tool's splines",
    "rough.nk --plate plate.####.exr --keys-only --out shot.json");

}  // namespace
}  // namespace rotofold
