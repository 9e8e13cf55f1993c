#include "engine/output_guard.h"

#include "base/error.h"
#include "base/path.h"
#include "engine/import.h"
#include "plate/movie.h"

namespace rotofold {

namespace fs = std::filesystem;

OutputGuard::OutputGuard(const Project& project, std::vector<fs::path> inputs)
    : inputs_(std::move(inputs)) {
  std::erase(inputs_, fs::path());
  if (!project.plate.empty()) plate_.emplace(project.plate);
  for (const Shape& shape : project.shapes) ProtectGuide(shape.settings.guide);
}

void OutputGuard::ProtectGuide(const fs::path& guide) {
  if (!guide.empty()) guides_.try_emplace(guide, guide);
}

void OutputGuard::Check(const fs::path& output) const {
  if (output.empty()) return;
  const auto refuse = [&](std::string_view harm) {
    throw Error("{}: writing this would {}; choose another output", output.string(), harm);
  };
  const fs::path real = RealPath(output);
  if (plate_ && plate_->Owns(real)) refuse("change the footage");
  for (const auto& [guide, files] : guides_) {
    if (files.Owns(real)) refuse("change the guide " + guide.string());
  }
  for (const fs::path& input : inputs_) {
    if (SameFile(input, real)) refuse("replace an input, " + input.string());
  }
}

void OutputGuard::CheckEach(const std::vector<fs::path>& outputs) const {
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    Check(*output);
    for (auto other = outputs.begin(); other != output && !output->empty(); ++other) {
      if (other->empty() || !SameFile(*other, *output)) continue;
      throw Error("{}: writing this would replace another output", output->string());
    }
  }
}

void CheckProjectName(const fs::path& output) {
  const bool splines = IsSplineFile(output);
  if (!splines && !IsImageName(output) && !IsMovieName(output)) return;
  throw Error("{}: this writes a project, so end the name in .json; rotofold {} makes {}",
              output.string(), splines ? "export" : "render", splines ? "splines" : "pictures");
}

}  // namespace rotofold
