#include "editor/exchange_jobs.h"

#include "engine/guide.h"
#include "engine/import.h"
#include "engine/lift.h"
#include "engine/messages.h"
#include "engine/output_guard.h"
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

// It lasts, since the artist may have turned to other work meanwhile.
Worker::Delivery Announce(Workspace& workspace, std::string news,
                          std::vector<std::string> notes = {}) {
  return [&workspace, news = std::move(news), notes = std::move(notes)] {
    workspace.Notify(news, Notice::Kind::kLasting);
    ShowNotes(workspace, notes);
  };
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
  workspace.Notify("Imported " + Counted(std::ssize(added), "shape"));
  ShowNotes(workspace, imported.notes);
}

}  // namespace

void ShowNotes(Workspace& workspace, const std::vector<std::string>& notes) {
  std::string text;
  for (const std::string& note : notes) text += (text.empty() ? "" : "\n") + note;
  if (!text.empty()) workspace.Notify(text, Notice::Kind::kWarning);
}

void ImportInto(Workspace& workspace, const std::filesystem::path& file,
                const ImportChoices& choices) {
  ImportOptions options = ImportOptionsFor(workspace.editor()->shot(), ImportFormatOf(file));
  options.frame_offset = choices.frame_offset.value_or(options.frame_offset);
  options.keep_in_betweens = !choices.keys_only;
  AddShapes(workspace, ImportFile(file, options));
}

void PasteFromNuke(Workspace& workspace) {
  const ImportOptions options = ImportOptionsFor(workspace.editor()->shot(), ImportFormat::kNuke);
  AddShapes(workspace, ImportNukeText(workspace.read_clipboard(), options));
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
                return Announce(workspace, DescribeRender(frames, options));
              });
}

void StartExport(Workspace& workspace, const std::filesystem::path& file,
                 const ExportOptions& options) {
  StartOutput(workspace, "Exporting " + file.filename().string(),
              [&workspace, file, options, source = workspace.editor()->session().file()](
                  const Project& project, const Shot& shot, Progress& progress) {
                const Exported done = ExportFile(project, shot, file, options, progress, source);
                return Announce(
                    workspace,
                    fmt::format("Exported {}: {}", DescribeExport(project, shot, options, done),
                                file.string()),
                    done.notes);
              });
}

void StartExportLifted(Workspace& workspace, const std::filesystem::path& file) {
  const Editor& editor = *workspace.editor();
  OutputGuard(editor.project(), {editor.session().file()}).Check(file);
  StartOutput(workspace, "Lifting " + editor.ActiveShape()->name,
              [&workspace, file, id = editor.selection.Active(), frames = editor.playhead.range()](
                  const Project& project, const Shot& shot, Progress& progress) {
                const lift::Reconstruction lifted =
                    LiftShape(project, shot, *FindShape(project, id), frames, progress);
                WriteLifted(lifted, shot, file);
                return Announce(workspace, "Exported the 3D shape: " + file.string(),
                                {lifted.doubt});
              });
}

void StartCopyForNuke(Workspace& workspace) {
  constexpr ExportFormat kFormat = ExportFormat::kNukeClipboard;
  const Editor& editor = *workspace.editor();
  const ExportOptions options = {.frame_offset = HostFrameOffset(editor.shot(), kFormat),
                                 .shapes = editor.selection.shapes};
  StartOutput(workspace, "Copying for Nuke",
              [&workspace, options](const Project& project, const Shot& shot, Progress& progress) {
                const Exported done = ExportText(project, shot, kFormat, options, progress);
                const std::string news = fmt::format("Copied {}; paste into Nuke's node graph",
                                                     DescribeExport(project, shot, options, done));
                return [&workspace, text = done.text,
                        announce = Announce(workspace, news, done.notes)] {
                  workspace.write_clipboard(text);
                  announce();
                };
              });
}

}  // namespace rotofold
