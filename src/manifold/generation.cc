#include "manifold/generation.h"

#include "manifold/spline_batch.h"

namespace rotofold {
namespace {

// Roughly, for one latent point and `columns` outputs.
double CpuSeconds(const ShapeManifold& manifold, double columns) {
  const double rank = manifold.model().posterior.centers.size();
  return 2e-11 * rank * (50 + rank + columns);
}

}  // namespace

std::vector<float> GenerateSplines(std::span<const ShapePath> paths, Device& device) {
  const SplineBatch batch(device, paths);
  std::vector<float> splines(batch.output_size());
  const DeviceOutput<float> output(device, splines);
  batch.Generate(output.data());
  output.Fetch();
  return splines;
}

std::vector<float> GenerateSplines(std::span<const ShapePath> paths, DeviceChoice device) {
  double seconds = 0;
  for (const auto& [manifold, frames] : paths) {
    seconds += frames.size() * CpuSeconds(*manifold, 2 * manifold->mean().size());
  }
  std::vector<float> splines;
  RunOnDevice(device, seconds, [&](Device& chosen) { splines = GenerateSplines(paths, chosen); });
  return splines;
}

std::vector<float> VarianceMap(const ShapeManifold& manifold, const Box& box, Size size,
                               Device& device) {
  const DevicePosteriors posteriors(device, std::array{&manifold});
  const int cells = size.width * size.height, length = posteriors.run_length();
  std::vector<float> map(cells);
  const DeviceOutput<float> output(device, map);
  const Vec2 step = {box.Extent().x / size.width, box.Extent().y / size.height};
  device.Launch(
      VarianceMapKernel{posteriors.pool(), box.min + 0.5 * step, step, size, length, output.data()},
      posteriors.Launch((cells + length - 1) / length));
  output.Fetch();
  return map;
}

std::vector<float> VarianceMap(const ShapeManifold& manifold, const Box& box, Size size,
                               DeviceChoice device) {
  std::vector<float> map;
  RunOnDevice(device, CpuSeconds(manifold, 0) * size.width * size.height,
              [&](Device& chosen) { map = VarianceMap(manifold, box, size, chosen); });
  return map;
}

}  // namespace rotofold
