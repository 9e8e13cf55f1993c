#pragma once

#include "editor/workspace.h"
#include "engine/export.h"
#include "engine/render.h"

// Work that crosses the project's edge. Renders and exports are of the document as it is when they
// start, with any previews solved first.

namespace rotofold {

// What a conversion left out stays on screen until it is dismissed.
void ShowNotes(Workspace& workspace, const std::vector<std::string>& notes);

struct ImportChoices {
  std::optional<int> frame_offset;  // By default, whatever puts the splines on the same pictures.
  bool keys_only = false;
};
void ImportInto(Workspace& workspace, const std::filesystem::path& file,
                const ImportChoices& choices = {});
void PasteFromNuke(Workspace& workspace);
// For the selected shapes.
void UseGuide(Editor& editor, const std::filesystem::path& guide);
void StartShapeFromGuide(Workspace& workspace, const std::filesystem::path& guide);

void StartRender(Workspace& workspace, RenderOptions options);
void StartExport(Workspace& workspace, const std::filesystem::path& file,
                 const ExportOptions& options);
// The active shape, between the in and out points.
void StartExportLifted(Workspace& workspace, const std::filesystem::path& file);
// The selected shapes, or all if none is selected.
void StartCopyForNuke(Workspace& workspace);

}  // namespace rotofold
