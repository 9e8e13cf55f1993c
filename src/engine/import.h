#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "engine/shot.h"
#include "exchange/import.h"

namespace rotofold {

// Whether the name is one that ImportFile takes.
bool IsSplineFile(const std::filesystem::path& path);

// The format follows the extension. Errors name the file and the line.
Imported ImportFile(const std::filesystem::path& path, const ImportOptions& options = {});

// Nuke nodes from the clipboard.
Imported ImportNukeText(std::string_view text, const ImportOptions& options = {});

// For splines that were drawn on this shot: its size, its footage's frames, and the frame offset
// that undoes the way in which their host counts a movie.
ImportOptions ImportOptionsFor(const Shot& shot, ImportFormat format);

// Puts the layers and shapes of `imported` on top of `project`, and returns the shapes' new ids.
std::vector<Id> AddImported(Project& project, const Project& imported);

}  // namespace rotofold
