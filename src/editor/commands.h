#pragma once

#include "editor/workspace.h"

// What the menus and hotkeys do, where that takes more than a line.

namespace rotofold {

using PointEdit = std::function<Outline(const Shape&, Outline, const PointSet&)>;

// Keys the change to each selected shape's selected points, or to all points if none is selected.
void EditPoints(Editor& editor, const std::string& label, const PointEdit& edit);
// By whole pixels of the image.
void Nudge(Editor& editor, Vec2 offset);
void SetTangents(Editor& editor, bool smooth);
void ShapeLikeNearestKey(Editor& editor);
void TogglePins(Editor& editor);

void SelectAllPoints(Editor& editor);
// Points if any is selected, and otherwise the shapes or the layer.
void DeleteSelection(Editor& editor);
void Copy(const Editor& editor, Clipboard& clipboard);
void Paste(Editor& editor, const Clipboard& clipboard);
void GroupSelection(Editor& editor);
// One step towards the top, or the bottom.
void RaiseActiveShape(Editor& editor, int steps);

void KeySelection(Editor& editor);
void DeleteKeys(Editor& editor);
void SeekKey(Editor& editor, int direction);
// The best frame to key in the selected shapes, or the next best if the playhead is on it. With
// none selected, it selects the shape that needs a key most. False if there is no such frame.
bool SeekSuggestion(Editor& editor);
// From the in point to the out point, or without them the gap that the playhead is in.
void SetSelectionLocked(Editor& editor, bool locked);
// Afresh, in the background, as one undo step.
// Passes over locked shapes, and throws Error if there is no other.
void Solve(Editor& editor, std::vector<Id> shapes);

void ChooseTool(Editor& editor, Tool tool);
void FrameSelection(Editor& editor);
// Enter finishes a drawing or keys a scrub.
void Confirm(Editor& editor);
// Esc takes back one thing: a gesture, a drawing, a scrub, the messages, or the selection.
void Escape(Workspace& workspace);

}  // namespace rotofold
