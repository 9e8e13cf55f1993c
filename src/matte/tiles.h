#pragma once

#include <vector>

#include "kernels/matte.h"
#include "matte/rasterize.h"

namespace rotofold {

// The arrays that MatteKernel reads.
struct MatteTiles {
  Size grid;  // In tiles.
  int instants = 0;
  std::vector<int> first_links;
  std::vector<MatteLink> links;
  std::vector<MatteDraw> draws;
  std::vector<MatteStyle> styles;
  std::vector<MatteEdge> edges;
  std::vector<int> segment_indices;
  std::vector<MatteSegment> segments;
};

// Refills `tiles` with the leading instants: at least one, and no more than keep it to a modest
// size. A tile lists only what touches it, and no shape that a solid one hides there.
void BuildTiles(const MatteFormat& format, std::span<const std::vector<MatteShape>> instants,
                MatteTiles& tiles);

}  // namespace rotofold
