#include "cli/report_paths.h"

#include "base/error.h"
#include "cli/command.h"
#include "engine/shot.h"
#include "plate/image_file.h"

namespace rotofold {

void CheckReportPaths(const std::filesystem::path& project_file, const Project& project,
                      const std::filesystem::path& json, const std::filesystem::path& plot) {
  if (!plot.empty() && !IsImageName(plot))
    throw UsageError("--plot takes an image file, such as plot.png");
  if (!json.empty() && ExtensionOf(json) != ".json") {
    throw UsageError(fmt::format("{}: the name must end in .json", json.string()));
  }
  for (const auto& output : {json, plot}) {
    std::error_code missing;
    if (std::filesystem::equivalent(project_file, output, missing)) {
      throw Error("{}: the output would replace the project", output.string());
    }
  }
  if (plot.empty() || project.plate.empty()) return;
  Shot shot;
  try {
    shot.plate = OpenPlate(project.plate, project.color_space);
  } catch (const Error& error) {
    // A report needs no footage, so it may be offline; but then no existing picture is known to be
    // safe.
    if (std::filesystem::exists(plot)) {
      throw Error("{}: not replaced, since it may be the footage: {}", plot.string(), error.what());
    }
    return;
  }
  RefuseToOverwriteFootage(shot, plot);
}

}  // namespace rotofold
