#pragma once

// A matte, as lists of what to draw in each small tile of the frame. matte/tiles.h builds them.

namespace rotofold {

inline constexpr int kMatteTileWidth = 16;
inline constexpr int kMatteTileHeight = 8;

// A straight piece of an outline, cut to its tile's rows and measured from the tile's corner.
struct MatteEdge {
  float top, bottom;
  float x, slope;   // At the top, and for each pixel down.
  float steepness;  // 1 / |slope|, kept finite.
  float weight;     // What it adds to the winding number on its right.
};

// A straight piece of an outline that has a uniform feather, in square pixels.
struct MatteSegment {
  float x, y;  // Of its middle.
  float direction_x, direction_y;
  float half_length;
};

// A shape's falloff and its way of joining the matte m beneath. With c = invert + sign * coverage,
// the matte becomes max(m (keep + keep_by_c c) + add c, floor c).
struct MatteStyle {
  float feather;  // If it is uniform. Any other is in the winding number, and `swept` is set.
  bool swept;
  float falloff[3];  // Coefficients of v, v^2 and v^3.
  float exponent;
  float invert, sign;
  float keep, keep_by_c, add, floor;
};

// One shape in one tile.
struct MatteDraw {
  int style;
  int first_edge, num_edges;
  int first_segment, num_segments;  // In segment_indices.
  float winding[kMatteTileHeight];  // From the edges that lie wholly to the left.
};

inline constexpr int kNoMatteLink = -1;

struct MatteLink {
  int draw;
  int next;
};

// Composites each instant's shapes, and stores their sum over `divisor`. Its grid is the
// frame's width by its rows of tiles.
struct MatteKernel {
  static constexpr const char* kName = "matte";
  const int* first_links;  // For each instant, each tile's lowest shape, row by row.
  const MatteLink* links;
  const MatteDraw* draws;
  const MatteStyle* styles;
  const MatteEdge* edges;
  const int* segment_indices;
  const MatteSegment* segments;
  float* matte;
  int width, height;
  int tiles_across, tiles_per_instant;
  int instants;
  bool continues;  // The sum starts from the one that an earlier launch left in `matte`.
  float divisor;
  float pixel_aspect;
};

}  // namespace rotofold
