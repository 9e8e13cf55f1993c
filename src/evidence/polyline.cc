#include "evidence/polyline.h"

#include <algorithm>

#include "evidence/row.h"

namespace rotofold {

std::vector<double> LengthsAlong(const Polyline& line) {
  const int segments = line.closed ? line.size() : line.size() - 1;
  std::vector<double> along(segments + 1);
  for (int i = 0; i < segments; ++i) along[i + 1] = along[i] + Length(line[i + 1] - line[i]) + 1e-6;
  return along;
}

double IndexAtLength(std::span<const double> lengths, double wanted) {
  if (lengths.size() < 2) return 0;
  const auto next = std::lower_bound(lengths.begin() + 1, lengths.end() - 1, wanted);
  return static_cast<double>(next - 1 - lengths.begin()) + (wanted - next[-1]) / (*next - next[-1]);
}

std::vector<double> EvenIndices(const Polyline& line, double spacing, int max_count) {
  constexpr double kFewestSteps = 8;
  const std::vector<double> along = LengthsAlong(line);
  const int steps =
      static_cast<int>(std::clamp(along.back() / spacing, kFewestSteps, 1.0 * max_count));
  std::vector<double> indices(line.closed ? steps : steps + 1);
  for (int step = 0; step < std::ssize(indices); ++step)
    indices[step] = IndexAtLength(along, along.back() * step / steps);
  return indices;
}

Polyline PointsAt(const Polyline& line, std::span<const double> indices) {
  Polyline result{std::vector<Vec2>(indices.size()), line.closed};
  std::ranges::transform(indices, result.points.begin(),
                         [&](double index) { return line.At(index); });
  return result;
}

std::vector<double> DistancesTo(const Polyline& line, std::span<const Vec2> points) {
  return Vectorized([&] {
    std::vector<float> xs(points.size());
    std::vector<float> ys(points.size());
    for (size_t i = 0; i < points.size(); ++i) {
      xs[i] = points[i].x;
      ys[i] = points[i].y;
    }
    std::vector<float> least(points.size(), std::numeric_limits<float>::max());
    for (int segment = 0; segment < line.size(); ++segment) {
      const Vec2 from = line.points[segment];
      const Vec2 step = line[segment + 1] - from;
      const float x0 = from.x, y0 = from.y, dx = step.x, dy = step.y;
      const float scale = 1 / (dx * dx + dy * dy + 1e-12F);
      for (size_t i = 0; i < least.size(); ++i) {
        const float x = xs[i] - x0;
        const float y = ys[i] - y0;
        const float t = std::min(std::max((x * dx + y * dy) * scale, 0.0F), 1.0F);
        least[i] = std::min(least[i], (x - t * dx) * (x - t * dx) + (y - t * dy) * (y - t * dy));
      }
    }
    std::vector<double> distances(least.size());
    std::ranges::transform(least, distances.begin(),
                           [](float squared) { return std::sqrt(squared); });
    return distances;
  });
}

bool Encloses(const Polyline& loop, Vec2 p) {
  if (!loop.closed || loop.empty()) return false;
  bool inside = false;
  Vec2 a = loop.points.back();
  for (const Vec2 b : loop.points) {
    if ((a.y > p.y) != (b.y > p.y) && p.x < a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x))
      inside = !inside;
    a = b;
  }
  return inside;
}

std::vector<double> SmoothedAlong(std::span<const double> values, bool closed, double sigma) {
  const int count = static_cast<int>(values.size());
  const int radius = static_cast<int>(std::ceil(2.5 * sigma));
  std::vector<double> padded(count + 2 * radius);
  for (int i = 0; i < std::ssize(padded); ++i) {
    const int index = i - radius;
    padded[i] = values[closed ? (index % count + count) % count : std::clamp(index, 0, count - 1)];
  }
  std::vector<double> smoothed(count);
  double total = 0;
  for (int offset = -radius; offset <= radius; ++offset) {
    const double weight = std::exp(-0.5 * offset * offset / (sigma * sigma));
    total += weight;
    for (int i = 0; i < count; ++i) smoothed[i] += weight * padded[i + radius + offset];
  }
  for (double& value : smoothed) value /= total;
  return smoothed;
}

}  // namespace rotofold
