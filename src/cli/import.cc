#include "engine/import.h"

#include <fmt/core.h>

#include "cli/command.h"
#include "cli/values.h"
#include "engine/output_guard.h"
#include "plate/movie.h"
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
        {"--offset", "Frames to add to every frame number", &offset_},
        {"--keys-only", "Key only the frames that the artist keyed", &keys_only_},
    };
  }

  void Run(const CommandContext& /*context*/) override {
    Project footage = {.plate = plate_};
    OutputGuard(footage, {file_}).Check(out_);
    if (IsImageName(out_) || IsMovieName(out_)) throw UsageError("--out must end in .json");
    if (!size_.empty()) footage.size = ParseSize(size_);
    ImportOptions options = {.size = footage.size};
    if (!plate_.empty()) options = ImportOptionsFor(OpenShot(footage));
    options.frame_offset = offset_;
    options.keep_in_betweens = !keys_only_;
    const Imported imported = ImportFile(file_, options);
    if (!plate_.empty()) AddImported(footage, imported.project);
    SaveProject(plate_.empty() ? imported.project : footage, out_);
    PrintNotes(imported.notes);
    fmt::print("shapes: {}, layers: {}\n", imported.project.shapes.size(),
               imported.project.layers.size());
  }

 private:
  std::filesystem::path file_;
  std::filesystem::path out_;
  std::filesystem::path plate_;
  std::string size_;
  int offset_ = 0;
  bool keys_only_ = false;
};

const Registration<ImportCommand> kImport("import", "Make a project from another tool's splines");

}  // namespace
}  // namespace rotofold
