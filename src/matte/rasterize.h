#pragma once

#include <span>
#include <vector>

#include "matte/style.h"
#include "spline/outline.h"

namespace rotofold {

class Device;

// A shape at one instant, in the image's pixels.
struct MatteShape {
  Topology topology;
  Outline outline;
  // In pixels of the image's height, so that both look round under any pixel aspect.
  double feather = 0;  // All round, outward if positive, on top of the outline's own.
  double width = 4;    // Of an open stroke.
  Falloff falloff;
  BlendMode blend = BlendMode::kAdd;
  bool invert = false;
  double opacity = 1;
  double value = 1;
};

struct MatteFormat {
  Size size;
  double pixel_aspect = 1;
};

struct MatteScene {
  MatteFormat format;
  // The shapes, lowest first, at each instant while the shutter is open: one without motion blur.
  std::vector<std::vector<MatteShape>> instants;
};

// Fills `matte`, row by row from the top, with the mean of the instants' composites.
//
// A hard edge covers each pixel by its exact area, and a shape that crosses itself is filled
// wherever it winds. A feather is a ramp from 1 on the inner to 0 on the outer of the outline and
// its feather curve. A stroke has round ends; its points' feather offsets act on both sides, by
// their lengths.
void Rasterize(const MatteScene& scene, Device& device, std::span<float> matte);

// Roughly what Rasterize takes on one CPU core, for choosing a device.
double RasterizeSeconds(const MatteScene& scene);

}  // namespace rotofold
