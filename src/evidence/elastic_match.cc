#include "evidence/elastic_match.h"

#include <algorithm>
#include <tuple>

#include "evidence/row.h"

namespace rotofold {
namespace {

// In working pixels.
constexpr float kMatchSpacing = 3;
constexpr float kTurnCost = 5.9;
constexpr float kStretchCost = 1.7;
constexpr float kMatchSmoothing = 2.7;  // In steps of the path.
constexpr int kMaxSamples = 1500;

struct Samples {
  explicit Samples(const Polyline& line)
      : indices(EvenIndices(line, kMatchSpacing, kMaxSamples)),
        even(PointsAt(line, indices)),
        period(line.size()) {}

  // Starts the arrays at sample `first`, and ends them with it again.
  void Unroll(int first) {
    start = first;
    for (int i = 0; i <= even.size(); ++i) {
      const Vec2 point = even[first + i];
      const Vec2 normal = even.Normal(first + i);
      x.push_back(point.x);
      y.push_back(point.y);
      normal_x.push_back(normal.x);
      normal_y.push_back(normal.y);
    }
  }

  // The original curve's index at a fractional, unrolled sample. It rises through whole turns.
  double Original(double sample) const {
    const auto unwrapped = [&](int i) {
      return indices[even.Wrap(i)] + period * std::floor(1.0 * i / even.size());
    };
    const double whole = std::floor(sample);
    const int i = start + static_cast<int>(whole);
    return std::lerp(unwrapped(i), unwrapped(i + 1), sample - whole);
  }

  std::vector<double> indices;
  Polyline even;
  double period;
  int start = 0;
  std::vector<float> x, y, normal_x, normal_y;
};

// The pair of samples in the middle of the stretch where the curves agree best.
std::pair<int, int> SurestPair(const Polyline& source, const Polyline& target) {
  constexpr int kTries = 24;
  constexpr int kReach = 12;
  std::pair<int, int> surest;
  double least = std::numeric_limits<double>::infinity();
  for (int attempt = 0; attempt < kTries; ++attempt) {
    const int i = attempt * source.size() / kTries;
    const auto distance = [point = source[i]](Vec2 other) { return SquaredLength(other - point); };
    const int j = static_cast<int>(std::ranges::min_element(target.points, {}, distance) -
                                   target.points.begin());
    double cost = 0;
    for (int k = -kReach; k <= kReach; k += 2) cost += Length(source[i + k] - target[j + k]);
    if (cost < least) std::tie(least, surest) = std::pair(cost, std::pair(i, j));
  }
  return surest;
}

struct Warping {
  std::vector<double> source;
  std::vector<double> target;
};

// From (0, 0) to the last samples, one unit of source plus target a step.
Warping Warp(const Samples& a, const Samples& b) {
  constexpr float kFar = 1e30F;
  const int rows = static_cast<int>(a.x.size());
  const int columns = static_cast<int>(b.x.size());
  // Only near the diagonal; the outlines rarely differ by more than a limb.
  const int reach = columns / 8 + std::abs(rows - columns) / 2 + 8;
  const int width = 2 * reach + 1;
  const auto first_column = [&](int i) { return i * (columns - 1) / (rows - 1) - reach; };
  std::vector<float> table(static_cast<size_t>(rows) * width, kFar);
  const auto total = [&](int i, int j) {
    const int k = j - first_column(i);
    return i < 0 || j < 0 || k < 0 || k >= width ? kFar : table[i * width + k];
  };
  const auto mismatch = [&](int i, int j) {
    const float dx = b.x[j] - a.x[i];
    const float dy = b.y[j] - a.y[i];
    const float alike = a.normal_x[i] * b.normal_x[j] + a.normal_y[i] * b.normal_y[j];
    return std::sqrt(dx * dx + dy * dy) + kTurnCost * (1 - alike);
  };
  std::vector<float> above(columns + 1, kFar);
  std::vector<float> cost(columns);
  std::vector<float> row(columns + 1);
  above[0] = 0;
  for (int i = 0; i < rows; ++i) {
    const int from = std::max(first_column(i), 0);
    const int to = std::min(first_column(i) + width, columns);
    std::ranges::fill(row, kFar);
    for (int j = from; j < to; ++j) {
      const float here = mismatch(i, j);
      cost[j] = here + kStretchCost;
      row[j + 1] = std::min(above[j] + 2 * here, above[j + 1] + cost[j]);
    }
    float running = kFar;
    for (int j = from; j < to; ++j) row[j + 1] = running = std::min(row[j + 1], running + cost[j]);
    std::copy(&row[from + 1], &row[to] + 1, &table[i * width + from - first_column(i)]);
    std::swap(row, above);
  }

  Warping path;
  const auto add = [&](double i, double j) {
    path.source.push_back(i);
    path.target.push_back(j);
  };
  for (int i = rows - 1, j = columns - 1; i > 0 || j > 0;) {
    const float up = total(i - 1, j);
    const float left = total(i, j - 1);
    if (i > 0 && j > 0 &&
        total(i - 1, j - 1) + mismatch(i, j) <= std::min(up, left) + kStretchCost) {
      add(i - 0.5, j - 0.5);
      add(--i, --j);
    } else if (j == 0 || (i > 0 && up <= left)) {
      add(--i, j);
    } else {
      add(i, --j);
    }
  }
  std::ranges::reverse(path.source);
  std::ranges::reverse(path.target);
  return path;
}

// The path as original indices, smoothed so that no stretch of one curve meets a single point.
std::vector<double> SmoothIndices(std::vector<double> path, const Samples& samples) {
  const double slope = 1.0 * samples.even.size() / static_cast<double>(path.size());
  for (size_t k = 0; k < path.size(); ++k) path[k] -= slope * k;
  path = SmoothedAlong(path, /*closed=*/true, 2 * kMatchSmoothing);
  for (size_t k = 0; k < path.size(); ++k) path[k] = samples.Original(path[k] + slope * k);
  path.push_back(path.front() + samples.period);
  return path;
}

// `to` at each whole value of `from`, both of which rise through one period.
std::vector<double> Tabulate(const std::vector<double>& from, int from_period,
                             const std::vector<double>& to, int to_period) {
  std::vector<double> table(from_period);
  const int first = static_cast<int>(std::ceil(from.front()));
  size_t k = 0;
  for (int index = first; index < first + from_period; ++index) {
    while (k + 2 < from.size() && from[k + 1] < index) ++k;
    const double t = std::clamp((index - from[k]) / (from[k + 1] - from[k] + 1e-12), 0.0, 1.0);
    table[(index + from_period) % from_period] =
        std::fmod(std::lerp(to[k], to[k + 1], t) + to_period, to_period);
  }
  return table;
}

}  // namespace

ElasticMatch MatchElastically(const Polyline& source, const Polyline& target) {
  Samples a(source);
  Samples b(target);
  const auto [i, j] = SurestPair(a.even, b.even);
  a.Unroll(i);
  b.Unroll(j);
  const Warping path = Vectorized([&] { return Warp(a, b); });
  const std::vector<double> on_source = SmoothIndices(path.source, a);
  const std::vector<double> on_target = SmoothIndices(path.target, b);
  return {Tabulate(on_source, source.size(), on_target, target.size()),
          Tabulate(on_target, target.size(), on_source, source.size())};
}

}  // namespace rotofold
