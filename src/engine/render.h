#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "base/progress.h"
#include "compute/device_choice.h"
#include "engine/shot.h"
#include "matte/rasterize.h"

namespace rotofold {

inline constexpr double kWidestShutter = 3600;

// Angles are in degrees, 360 to a frame.
struct Shutter {
  double angle = 0;             // How long it is open; 0 for no motion blur.
  std::optional<double> phase;  // When it opens, from the frame's time. By default it is centred.
  int samples = 0;              // By default, enough that no point moves a pixel between two.

  bool AnglesInRange() const {
    return angle >= 0 && angle <= kWidestShutter && std::abs(phase.value_or(0)) <= kWidestShutter;
  }
};

struct MatteOptions {
  Shutter shutter;
  // Only these shapes, and those inside these layers. Empty for all.
  std::vector<Id> only;
  DeviceChoice device = DeviceChoice::kAuto;
};

// What the rasteriser is given for a frame. Like the next two, it uses any stored solution, stale
// or not.
MatteScene SceneAt(const Project& project, const Shot& shot, int frame,
                   const MatteOptions& options);

// One channel, of the shot's size. The second form reuses the memory of `matte`.
Image RenderMatte(const Project& project, const Shot& shot, int frame,
                  const MatteOptions& options = {});
void RenderMatte(const Project& project, const Shot& shot, int frame, const MatteOptions& options,
                 Image& matte);

enum class RenderView {
  kMatte,
  kOutlines,  // The footage, with each shape's outline in its own colour, and its points on a key.
  kCutout,    // The footage through the matte, over grey.
};

struct RenderOptions {
  // A frame pattern, a movie, or one image for one frame. The extension names the format. An EXR
  // matte has the channel A, and NAME.A for each layer.
  std::filesystem::path output;
  std::optional<FrameRange> frames;  // By default, the shot's.
  RenderView view = RenderView::kMatte;
  int bits = 8;  // Of PNG and TIFF files: 8 or 16.
  MatteOptions matte;
  std::filesystem::path project_file;  // If there is one; the output may not replace it.
};

// `frames`, or else the shot's. Throws Error if they lie outside the footage, or any of them would
// come from a stale solution.
FrameRange RenderableFrames(const Project& project, const Shot& shot,
                            std::optional<FrameRange> frames, const MatteOptions& options);

// Writes each file atomically, and returns the frames. A frame does not depend on which others are
// rendered with it. Throws Error, before writing anything, if a frame would come from a stale
// solution or the output would change the footage or a guide.
FrameRange RenderFiles(const Project& project, const Shot& shot, const RenderOptions& options,
                       Progress& progress);

// A line that says what RenderFiles did.
std::string DescribeRender(FrameRange frames, const RenderOptions& options);

}  // namespace rotofold
