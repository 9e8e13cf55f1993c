#include "editor/sitting.h"

#include <fstream>

#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/path.h"
#include "project/evaluate.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;

struct Pins {
  Id shape = kNoId;
  int num_points = 0;  // With another number, the indices would mean other points.
  PointSet points;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pins, shape, num_points, points)

struct Sitting {
  int frame = 0;
  std::vector<int> in_and_out;
  std::vector<Id> selected;
  std::vector<Pins> pins;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sitting, frame, in_and_out, selected, pins)

std::optional<fs::path> RecordOf(const Editor& editor, const fs::path& folder) {
  const fs::path& project = editor.session().file();
  if (project.empty() || folder.empty()) return {};
  return folder / fmt::format("{:016x}.json", hash_value(RealPath(project)));
}

}  // namespace

void SaveSitting(const Editor& editor, const fs::path& folder) {
  const std::optional<fs::path> record = RecordOf(editor, folder);
  if (!record) return;
  Sitting sitting = {.frame = editor.frame(), .selected = editor.selection.shapes};
  const FrameRange range = editor.playhead.range();
  if (editor.playhead.HasRange()) sitting.in_and_out = {range.first, range.last};
  for (const auto& [id, points] : editor.pins) {
    if (const Shape* shape = FindShape(editor.project(), id)) {
      sitting.pins.push_back({id, shape->topology.num_points, points});
    }
  }
  WriteFile(*record, nlohmann::json(sitting).dump(), Durability::kSurvivesKill);
}

void RestoreSitting(Editor& editor, const fs::path& folder) {
  const std::optional<fs::path> record = RecordOf(editor, folder);
  if (!record) return;
  Sitting sitting;
  try {
    sitting = nlohmann::json::parse(std::ifstream(*record));
  } catch (const nlohmann::json::exception&) {
    return;
  }
  editor.playhead.Seek(sitting.frame);
  if (sitting.in_and_out.size() == 2) {
    editor.playhead.SetIn(sitting.in_and_out[0]);
    editor.playhead.SetOut(sitting.in_and_out[1]);
  }
  editor.selection = {};
  for (const Id id : sitting.selected) editor.selection.Add(id);
  editor.selection.Prune(editor.project());
  for (const Pins& pins : sitting.pins) {
    const Shape* shape = FindShape(editor.project(), pins.shape);
    if (shape && shape->topology.num_points == pins.num_points &&
        std::ranges::includes(AllPoints(shape->topology), pins.points)) {
      editor.pins[pins.shape] = pins.points;
    }
  }
}

}  // namespace rotofold
