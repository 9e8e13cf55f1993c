#pragma once

#include <filesystem>
#include <memory>

#include "plate/plate.h"
#include "project/document.h"

namespace rotofold {

// A project's footage and format, with everything that the project leaves open filled in.
struct Shot {
  std::shared_ptr<const Plate> plate;  // Null without footage.
  Size size;
  FrameRange frames;  // Empty only without footage, a frame range or keys.
  double pixel_aspect = 1;
  double frame_rate = kDefaultFrameRate;
  bool movie = false;  // Its frames have no numbers of their own, and count from 0.

  // What Nuke's number for a frame is above ours: it counts a movie from 1.
  int NukeFrameOffset() const { return movie ? 1 : 0; }
};

// Throws Error if the footage cannot be opened, does not fit the project, or lacks a keyed frame.
Shot OpenShot(const Project& project);
// The same for footage that is open already, or null.
Shot MakeShot(const Project& project, std::shared_ptr<const Plate> plate);

// The ids of all its shapes, lowest first.
std::vector<Id> AllShapes(const Project& project);

// What most commands start from.
struct LoadedShot {
  Project project;
  Shot shot;
};

// LoadProject and OpenShot. Every error names the project's file.
LoadedShot LoadShot(const std::filesystem::path& project_file);

}  // namespace rotofold
