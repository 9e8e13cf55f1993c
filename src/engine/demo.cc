#include "engine/demo.h"

#include "base/error.h"
#include "base/parallel.h"
#include "plate/frame_pattern.h"
#include "plate/image_file.h"
#include "project/evaluate.h"
#include "project/file.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;

// Whether the project begins with the shapes of a generated shot.
bool IsGenerated(const Project& project) {
  return std::ranges::any_of(
      std::array{TruthStyle::kOutline, TruthStyle::kStudio}, [&](auto style) {
        const auto same = [](const Shape& a, const Shape& b) {
          return a.name == b.name && a.topology == b.topology && a.color == b.color;
        };
        const auto shapes = MakeSyntheticShot({.frames = 1, .style = style}).truth.shapes;
        return std::ranges::mismatch(shapes, project.shapes, same).in1 == shapes.end();
      });
}

// Whether the project is what a demo makes of its truth, with nothing edited or solved since.
bool IsUntouched(const Project& project, Project truth) {
  if (project.shapes.size() != truth.shapes.size()) return false;
  for (size_t i = 0; i < truth.shapes.size(); ++i) {
    const Shape& kept = project.shapes[i];
    std::erase_if(truth.shapes[i].keys, [&](const auto& key) { return !FindKey(kept, key.frame); });
  }
  return project == truth;
}

// An earlier demo's frames are removed, since a shorter shot would not replace them all. The truth
// is written first and so marks the folder as a demo's, even if that was interrupted.
void MakeRoom(const fs::path& truth_file, const fs::path& project_file, const fs::path& frames) {
  const auto refuse = [](const fs::path& path) {
    throw Error("{}: the demo would replace this; choose another folder", path.string());
  };
  if (!fs::exists(truth_file)) {
    if (fs::exists(project_file)) refuse(project_file);
    if (fs::exists(frames)) refuse(frames);
    return;
  }
  const Project truth = LoadProject(truth_file);
  const auto pattern = FramePattern::Parse(truth.plate);
  if (!pattern || !truth.frames || !IsGenerated(truth) ||
      fs::weakly_canonical(pattern->folder) != fs::weakly_canonical(fs::absolute(frames))) {
    refuse(truth_file);
  }
  if (fs::exists(project_file) && !IsUntouched(LoadProject(project_file), truth)) {
    refuse(project_file);
  }
  fs::remove(project_file);
  for (int frame = truth.frames->first; frame <= truth.frames->last; ++frame) {
    fs::remove(pattern->Path(frame));
  }
}

}  // namespace

void WriteDemo(const fs::path& folder, const DemoOptions& options, Progress& progress) {
  SyntheticShot shot = MakeSyntheticShot(options.shot);
  const FramePattern pattern = {fs::absolute(folder / "frames"), "", 4, "." + options.format};
  Project& truth = shot.truth;
  truth.plate = pattern.WithHashes();
  truth.frames = shot.plate->info().frames;
  if (shot.occluder) truth.shapes.push_back(*shot.occluder);
  const Project project = KeepEveryNthKey(truth, options.key_interval);

  MakeRoom(folder / "truth.json", folder / "project.json", pattern.folder);
  SaveProject(truth, folder / "truth.json");
  progress.AddWork(options.shot.frames);
  ParallelFor(options.shot.frames, [&](int frame) {
    WriteImage(pattern.Path(frame), shot.plate->Read(frame));
    progress.Advance();
  });
  SaveProject(project, folder / "project.json");
}

}  // namespace rotofold
