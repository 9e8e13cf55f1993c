#pragma once

#include "evidence/palette.h"
#include "evidence/polyline.h"

// What the picture shows straight across an outline, in working pixels.

namespace rotofold {

// For each place, a distance along its normal and how well that is known.
struct EdgeOffsets {
  std::vector<double> offset;
  std::vector<double> variance;
};

// Where the colour is half way from one side's to the other's, which is the edge's place at
// mid-shutter however blurred it is. `motion` is each place's travel in a frame.
EdgeOffsets MeasureEdges(const ColorPlanes& picture, const Polyline& line,
                         std::span<const Vec2> motion);

// Where the artist puts the line against the picture's edge, and how consistently.
EdgeOffsets LearnHabit(std::span<const EdgeOffsets> on_keys);

// For each place of a key, from 0 to 1: whether the object's colours give way to the background's
// there. It is 0 where a limb's outline crosses the body, and all round a garbage shape.
std::vector<double> EdgePresence(const ColorPlanes& picture, const Polyline& key,
                                 const Palette& palette);

// Whether a shape with this presence follows no edge.
bool IsLoose(std::span<const double> presence);

}  // namespace rotofold
