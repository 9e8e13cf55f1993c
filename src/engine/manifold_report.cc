#include "engine/manifold_report.h"

#include <fmt/format.h>

#include "base/parallel.h"
#include "engine/spans.h"
#include "project/json_text.h"

namespace rotofold {
namespace {

// A JSON array of arrays of `width` numbers, one to a line.
std::string Rows(std::span<const double> values, size_t width) {
  std::string text = "[";
  for (size_t first = 0; first < values.size(); first += width) {
    text += fmt::format("{}\n   [{}]", first > 0 ? "," : "",
                        fmt::join(values.subspan(first, width), ", "));
  }
  return text + "]";
}

std::string ManifoldAsJson(const Shape& shape, const ShapeManifold& manifold) {
  std::vector<int> frames;
  std::vector<double> latent, poses, mean;
  for (size_t i = 0; i < shape.keys.size(); ++i) {
    const auto& [pose, unused, point] = manifold.keys()[i];
    frames.push_back(shape.keys[i].frame);
    latent.insert(latent.end(), {point.x, point.y});
    poses.insert(poses.end(), {pose.axis.x, pose.axis.y, pose.translation.x, pose.translation.y});
  }
  for (const Vec2 p : manifold.mean()) mean.insert(mean.end(), {p.x, p.y});
  const GplvmData data = manifold.TrainingData();
  const GplvmParameters& model = manifold.model().parameters;
  return fmt::format(
      " {{\"name\": {}, \"alpha\": {}, \"beta\": {}, \"sigma\": {},\n"
      "  \"objective\": {}, \"deviation\": {},\n  \"frames\": [{}],\n"
      "  \"latent\": {},\n  \"poses\": {},\n  \"mean\": [{}],\n  \"data\": {}}}",
      JsonString(shape.name), model.alpha, model.beta, std::sqrt(model.noise),
      manifold.model().objective, manifold.deviation(), fmt::join(frames, ", "), Rows(latent, 2),
      Rows(poses, 4), fmt::join(mean, ", "), Rows(data.values, data.columns));
}

}  // namespace

std::vector<ShapeManifold> TrainManifolds(const Project& project, DeviceChoice device,
                                          Progress& progress) {
  std::vector<KeyControls> keys(project.shapes.size());
  ParallelFor(keys.size(), [&](int i) { keys[i] = WorldKeys(project, project.shapes[i]); });
  return ShapeManifold::TrainAll(keys, device, progress);
}

std::string ManifoldsAsJson(const Project& project, std::span<const ShapeManifold> manifolds) {
  std::vector<std::string> shapes(manifolds.size());
  ParallelFor(shapes.size(),
              [&](int i) { shapes[i] = ManifoldAsJson(project.shapes[i], manifolds[i]); });
  return fmt::format("{{\"shapes\": [\n{}]}}\n", fmt::join(shapes, ",\n"));
}

}  // namespace rotofold
