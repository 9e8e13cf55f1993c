#pragma once

#include <filesystem>

#include "base/progress.h"
#include "engine/shot.h"
#include "project/document.h"

// A guide is a matte sequence or movie from a keyer or a segmenter. SolveSettings::guide names the
// one that a shape's solve uses as evidence.

namespace rotofold {

// Throws Error unless the mattes have the shot's size.
std::shared_ptr<const Plate> OpenGuide(const Shot& shot, const std::filesystem::path& guide);

// A closed Bezier shape with keys traced from the guide, which it goes on using. It has no id yet.
Shape ShapeFromGuide(const Shot& shot, const std::filesystem::path& guide, Progress& progress);

}  // namespace rotofold
