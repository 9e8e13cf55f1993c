#include "cli/output_paths.h"

#include "base/error.h"
#include "cli/command.h"
#include "engine/output_guard.h"
#include "plate/movie.h"

namespace rotofold {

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
