// Prints a table row of CPU milliseconds on one thread: to open some footage, and then for each
// frame read forwards, backwards, and only in a central box a third as wide and high.
//
// usage: plate_benchmark FOOTAGE

#include <ctime>

#include <fmt/core.h>

#include "base/parallel.h"
#include "plate/plate.h"

namespace rotofold {
namespace {

double CpuMilliseconds() { return 1e3 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// Opens the footage afresh, so that nothing is cached.
double PerFrame(const std::filesystem::path& path, PixelRect region, bool backwards) {
  const auto plate = OpenPlate(path);
  const FrameRange frames = plate->info().frames;
  const double start = CpuMilliseconds();
  for (int i = 0; i < frames.size(); ++i) {
    plate->Read(backwards ? frames.last - i : frames.first + i, region);
  }
  return (CpuMilliseconds() - start) / frames.size();
}

void Run(const std::filesystem::path& path) {
  SetThreadCount(1);
  const double start = CpuMilliseconds();
  const Size size = OpenPlate(path)->info().size;
  const double opening = CpuMilliseconds() - start;
  const PixelRect whole = PixelRect::Whole(size);
  const PixelRect box = {size.width / 3, size.height / 3, size.width / 3, size.height / 3};
  fmt::print("| {} | {}x{} | {:.1f} | {:.1f} | {:.1f} | {:.1f} |\n", path.filename().string(),
             size.width, size.height, opening, PerFrame(path, whole, false),
             PerFrame(path, whole, true), PerFrame(path, box, false));
}

}  // namespace
}  // namespace rotofold

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw std::invalid_argument("usage: plate_benchmark FOOTAGE");
    rotofold::Run(argv[1]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
