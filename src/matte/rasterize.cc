#include "matte/rasterize.h"

#include "compute/buffer.h"
#include "matte/tiles.h"

namespace rotofold {

namespace {

// Fills in `kernel` with the tiles, and runs it.
void Draw(const MatteTiles& tiles, MatteKernel kernel, Device& device) {
  const DeviceInput<int> first_links(device, tiles.first_links);
  const DeviceInput<MatteLink> links(device, tiles.links);
  const DeviceInput<MatteDraw> draws(device, tiles.draws);
  const DeviceInput<MatteStyle> styles(device, tiles.styles);
  const DeviceInput<MatteEdge> edges(device, tiles.edges);
  const DeviceInput<int> segment_indices(device, tiles.segment_indices);
  const DeviceInput<MatteSegment> segments(device, tiles.segments);
  kernel.first_links = first_links.data();
  kernel.links = links.data();
  kernel.draws = draws.data();
  kernel.styles = styles.data();
  kernel.edges = edges.data();
  kernel.segment_indices = segment_indices.data();
  kernel.segments = segments.data();
  kernel.tiles_across = tiles.grid.width;
  kernel.tiles_per_instant = tiles.grid.width * tiles.grid.height;
  kernel.instants = tiles.instants;
  device.Launch(kernel, Grid{kernel.width, tiles.grid.height});
}

}  // namespace

void Rasterize(const MatteScene& scene, Device& device, std::span<float> matte) {
  const Size size = scene.format.size;
  if (std::ssize(matte) != std::int64_t{size.width} * size.height) {
    throw Error("a matte of {}x{} does not fit {} values", size.width, size.height, matte.size());
  }
  const DeviceOutput<float> output(device, matte);
  const std::span instants(scene.instants);
  // Kept from frame to frame, since growing them afresh costs as much as filling them.
  thread_local MatteTiles tiles;
  size_t done = 0;
  do {
    BuildTiles(scene.format, instants.subspan(done), tiles);
    const bool continues = done > 0;
    done += tiles.instants;
    const bool finishes = done == instants.size() && done > 0;
    Draw(tiles,
         {.matte = output.data(),
          .width = size.width,
          .height = size.height,
          .continues = continues,
          .divisor = finishes ? static_cast<float>(done) : 1,
          .pixel_aspect = static_cast<float>(scene.format.pixel_aspect)},
         device);
  } while (done < instants.size());
  output.Fetch();
}

double RasterizeSeconds(const MatteScene& scene) {
  constexpr double kSecondsPerPixel = 1e-9;
  return kSecondsPerPixel * scene.format.size.width * scene.format.size.height *
         static_cast<double>(scene.instants.size());
}

}  // namespace rotofold
