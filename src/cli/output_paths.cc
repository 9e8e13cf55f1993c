#include "cli/output_paths.h"

#include "base/error.h"
#include "cli/command.h"
#include "engine/import.h"
#include "engine/output_guard.h"
#include "plate/movie.h"

namespace rotofold {

void CheckProjectName(const std::filesystem::path& output) {
  const bool splines = IsSplineFile(output);
  if (!splines && !IsImageName(output) && !IsMovieName(output)) return;
  throw Error("{}: this writes a project, so end the name in .json; rotofold {} makes {}",
              output.string(), splines ? "export" : "render", splines ? "splines" : "pictures");
}

void CheckReportPaths(const std::filesystem::path& project_file, const Project& project,
                      const std::filesystem::path& json, const std::filesystem::path& plot) {
  if (!plot.empty() && !IsImageName(plot))
    throw UsageError("--plot takes an image file, such as plot.png");
  if (!json.empty() && ExtensionOf(json) != ".json") {
    throw UsageError(fmt::format("{}: the name must end in .json", json.string()));
  }
  OutputGuard(project, {project_file}).CheckEach({json, plot});
}

}  // namespace rotofold
