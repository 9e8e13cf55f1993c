#include "editor/exchange_jobs.h"

#include "engine/guide.h"
#include "engine/import.h"
#include "engine/solve.h"
#include "project/edit_project.h"
#include "project/evaluate.h"
#include "project/gaps.h"

namespace rotofold {
namespace {

using Output = std::function<Worker::Delivery(const Project&, const Shot&, Progress&)>;

void StartOutput(Workspace& workspace, std::string label, const Output& output) {
  Editor& editor = *workspace.editor();
  editor.FinishDrawing();
  workspace.StartJob(std::move(label), [project = editor.session().snapshot(), shot = editor.shot(),
                                        device = workspace.device(), output](Progress& progress) {
    std::vector<Id> stale;
    for (const Shape& shape : project->shapes) {
      if (shape.solution.empty() || StaleGaps(*project, shape, shot.frames).empty()) continue;
      stale.push_back(shape.id);
    }
    if (stale.empty()) return output(*project, shot, progress);
    const SolveOptions options = {.only_stale = true, .device = device};
    return output(SolveProject(*project, shot, stale, options, progress), shot, progress);
  });
}

void AddShapes(Workspace& workspace, const Imported& imported) {
  Editor& editor = *workspace.editor();
  std::vector<Id> added;
  editor.Edit("Import", [&](Project project) {
    added = AddImported(project, imported.project);
    return project;
  });
  editor.selection = {added};
  editor.tool = Tool::kSelect;
  workspace.Notify(fmt::format("Imported {} shape{}", added.size(), added.size() == 1 ? "" : "s"));
  ShowNotes(workspace, imported.notes);
}

}  // namespace

void ShowNotes(Workspace& workspace, const std::vector<std::string>& notes) {
  std::string text;
  for (const std::string& note : notes) text += (text.empty() ? "" : "\n") + note;
  if (!text.empty()) workspace.Notify(text, Notice::Kind::kLasting);
}

void ImportInto(Workspace& workspace, const std::filesystem::path& file) {
  AddShapes(workspace, ImportFile(file, ImportOptionsFor(workspace.editor()->shot())));
}

void PasteFromNuke(Workspace& workspace) {
  AddShapes(workspace, ImportNukeText(workspace.read_clipboard(),
                                      ImportOptionsFor(workspace.editor()->shot())));
}

void UseGuide(Editor& editor, const std::filesystem::path& guide) {
  OpenPlate(guide);  // To refuse it now, and not in the background.
  editor.EditShapes("Use guide", editor.selection.shapes, [&](Shape shape) {
    shape.settings.guide = guide;
    return shape;
  });
}

void StartShapeFromGuide(Workspace& workspace, const std::filesystem::path& guide) {
  const Shot& shot = workspace.editor()->shot();
  workspace.StartJob("Tracing " + guide.filename().string(), [&workspace, shot,
                                                              guide](Progress& progress) {
    return [&workspace, plate = shot.plate, traced = ShapeFromGuide(shot, guide, progress)] {
      Editor* editor = workspace.editor();
      if (!editor || editor->shot().plate != plate) return;
      Shape shape = traced;
      shape.name = UnusedName(editor->project(), shape.name.empty() ? "Guide" : shape.name);
      const Id id = NextId(editor->project());
      editor->Edit("Shape from guide",
                   [&](Project project) { return AddShape(std::move(project), shape); }, {&id, 1});
      editor->selection.SelectOnly(id);
      editor->tool = Tool::kSelect;
    };
  });
}

void StartRender(Workspace& workspace, RenderOptions options) {
  options.matte.device = ParseDeviceChoice(workspace.device());
  options.project_file = workspace.editor()->session().file();
  StartOutput(workspace, "Rendering " + options.output.filename().string(),
              [&workspace, options](const Project& project, const Shot& shot, Progress& progress) {
                const FrameRange frames = RenderFiles(project, shot, options, progress);
                return [&workspace, frames, output = options.output] {
                  workspace.Notify(fmt::format("Rendered frames {} to {}: {}", frames.first,
                                               frames.last, output.string()),
                                   Notice::Kind::kLasting);
                };
              });
}

void StartExport(Workspace& workspace, const std::filesystem::path& file,
                 const ExportOptions& options) {
  StartOutput(workspace, "Exporting " + file.filename().string(),
              [&workspace, file, options, source = workspace.editor()->session().file()](
                  const Project& project, const Shot& shot, Progress& progress) {
                return [&workspace, file,
                        done = ExportFile(project, shot, file, options, progress, source)] {
                  workspace.Notify(fmt::format("Exported {} keys: {}", done.keys, file.string()));
                  ShowNotes(workspace, done.notes);
                };
              });
}

void StartCopyForNuke(Workspace& workspace) {
  const ExportOptions options = {.shapes = workspace.editor()->selection.shapes};
  StartOutput(workspace, "Copying for Nuke",
              [&workspace, options](const Project& project, const Shot& shot, Progress& progress) {
                return [&workspace, done = ExportText(project, shot, ExportFormat::kNukeClipboard,
                                                      options, progress)] {
                  workspace.write_clipboard(done.text);
                  workspace.Notify("Copied a Roto node; paste it into Nuke's node graph");
                  ShowNotes(workspace, done.notes);
                };
              });
}

}  // namespace rotofold
