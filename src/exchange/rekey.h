#pragma once

#include "exchange/delivery.h"

namespace rotofold {

struct Rekeyed {
  Topology topology;
  std::vector<ShapeKey> keys;
  // From the keys' space to that of the shape's layer. The identity for a host without layers,
  // whose keys are in the image.
  Animated<Homography> transform;
};

// Keys with which `host` shows the shape as Rotofold does on `frames`, which is not empty.
// options.tolerance must be set.
Rekeyed Rekey(const Project& project, const Shape& shape, FrameRange frames, const Host& host,
              const ExportOptions& options);

// The transform as it is if the host would blend its keys alike, and else keyed on each frame.
Animated<Homography> RekeyTransform(const Animated<Homography>& transform, FrameRange frames,
                                    const Host& host);

// Linear keys within a thousandth of `sample` on `frames`, or a constant.
Animated<double> RekeyNumber(const std::function<double(int)>& sample, FrameRange frames);

}  // namespace rotofold
