#pragma once

#include "editor/editor.h"

// Where the artist left off in a project: the frame, the in and out points, the selected shapes and
// the pins. That is one person's affair and no edit, so it is kept in a folder of theirs and not in
// the project. Neither call does anything for a project without a file, or with an empty `folder`.

namespace rotofold {

void SaveSitting(const Editor& editor, const std::filesystem::path& folder);
// Passes over a missing or damaged record, and whatever no longer fits the project.
void RestoreSitting(Editor& editor, const std::filesystem::path& folder);

}  // namespace rotofold
