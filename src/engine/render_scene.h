#pragma once

#include "engine/render.h"

// The parts of rendering that engine/render*.cc share.

namespace rotofold {

// The shapes that are switched on and that `only` selects, lowest first.
std::vector<const Shape*> SelectShapes(const Project& project, const std::vector<Id>& only);

// When the shutter opens and closes, in frames from the frame's own time.
std::array<double, 2> ShutterInterval(const Shutter& shutter);

// A frame of kOutlines or kCutout, as a monitor should show it.
Image RenderReview(const Project& project, const Shot& shot, int frame, RenderView view,
                   const MatteOptions& options);

}  // namespace rotofold
