#include "evidence/region.h"

#include <algorithm>
#include <tuple>

#include "evidence/row.h"
#include "spline/curve.h"

namespace rotofold {
namespace {

// Lowers `squared` to each pixel's squared distance from the segment, as far as `reach` from it.
void StampSegment(Vec2 from, Vec2 to, float reach, Plane& squared) {
  Vectorized([&] {
    constexpr int kAlignment = 16;
    const std::array ends = {from, to};
    const Box box = BoundingBox(ends);
    const PixelRect wide = AlignedWindow(box, reach, kAlignment);
    const PixelRect tight = AlignedWindow(box, reach, 1);
    const PixelRect near = Intersection({wide.x, tight.y, wide.width, tight.height}, squared.rect);
    if (near.empty()) return;
    const float dx = to.x - from.x;
    const float dy = to.y - from.y;
    const float scale = 1 / (dx * dx + dy * dy + 1e-12F);
    const float left = near.x + 0.5 - from.x;
    for (int row = near.y; row < near.bottom(); ++row) {
      float* out = &squared(near.x, row);
      const float y = row + 0.5 - from.y;
      for (int column = 0; column < near.width; ++column) {
        const float x = left + column;
        const float t = std::min(std::max((x * dx + y * dy) * scale, 0.0F), 1.0F);
        out[column] =
            std::min(out[column], (x - t * dx) * (x - t * dx) + (y - t * dy) * (y - t * dy));
      }
    }
  });
}

// Marching squares, with the inside on the right of the direction of travel.
class Tracer {
 public:
  explicit Tracer(const Plane& coverage) : coverage_(coverage), seen_(coverage.size()) {}

  std::vector<Polyline> Loops() {
    std::vector<Polyline> loops;
    const PixelRect r = coverage_.rect;
    for (int y = r.y; y < r.bottom(); ++y) {
      const float* row = &coverage_(r.x, y);
      for (int x = 0; x < r.width; ++x) {
        if (x % kRowLength == 0 && x + kRowLength <= r.width && !Any(Load(row[x]) > 0.5F)) {
          x += kRowLength - 1;
          continue;
        }
        if (row[x] <= 0.5F || (x > 0 && row[x - 1] > 0.5F)) continue;
        if (!seen_[coverage_.Index(r.x + x, y)]) loops.push_back(Follow(r.x + x, y));
      }
    }
    return loops;
  }

 private:
  float Value(int x, int y) const {
    const PixelRect r = coverage_.rect;
    return x < r.x || y < r.y || x >= r.right() || y >= r.bottom() ? 0 : coverage_(x, y);
  }

  // The state is a pixel inside and the direction (dx, dy) to its neighbour outside.
  Polyline Follow(int start_x, int start_y) {
    Polyline loop;
    int x = start_x, y = start_y, dx = -1, dy = 0;
    do {
      if (dx < 0) seen_[coverage_.Index(x, y)] = true;
      const double t = (Value(x, y) - 0.5) / (Value(x, y) - Value(x + dx, y + dy));
      loop.points.push_back({x + 0.5 + t * dx, y + 0.5 + t * dy});
      const int ahead_x = -dy;
      const int ahead_y = dx;
      if (Value(x + ahead_x + dx, y + ahead_y + dy) > 0.5F) {
        std::tie(x, y, dx, dy) = std::tuple(x + ahead_x + dx, y + ahead_y + dy, -ahead_x, -ahead_y);
      } else if (Value(x + ahead_x, y + ahead_y) > 0.5F) {
        x += ahead_x;
        y += ahead_y;
      } else {
        std::tie(dx, dy) = std::pair(ahead_x, ahead_y);
      }
    } while (x != start_x || y != start_y || dx != -1);
    return loop;
  }

  const Plane& coverage_;
  std::vector<bool> seen_;
};

// Splices `piece` into `outline` where they come closest, if that is within `bridge`.
bool Join(Polyline& outline, const Polyline& piece, double bridge) {
  if (Encloses(outline, piece[0])) return true;
  const std::vector<double> distances = DistancesTo(outline, piece.points);
  const auto nearest = std::ranges::min_element(distances);
  if (*nearest > bridge) return false;
  const int entry = static_cast<int>(nearest - distances.begin());
  const auto distance = [&](Vec2 point) { return SquaredLength(point - piece[entry]); };
  const auto root = std::ranges::min_element(outline.points, {}, distance);
  std::vector<Vec2> detour(piece.size() - 1);
  for (int i = 0; i < std::ssize(detour); ++i) detour[i] = piece[entry + 1 + i];
  outline.points.insert(outline.points.erase(root), detour.begin(), detour.end());
  return true;
}

}  // namespace

Plane SignedDistance(const Polyline& line, PixelRect window) {
  // Exact near the curve; further out, a coarser polygon is close enough.
  constexpr float kNear = 4;
  constexpr double kCoarseSpacing = 6;
  Plane distance(window, kFarDistance * kFarDistance);
  const Polyline coarse = PointsAt(line, EvenIndices(line, kCoarseSpacing, 1 << 16));
  for (int i = 0; i < coarse.size(); ++i)
    StampSegment(coarse[i], coarse[i + 1], kFarDistance, distance);
  ForEachIndex(window,
               [&](int i) { Store(Max(Load(distance[i]), Filled(kNear * kNear)), distance[i]); });
  for (int i = 0; i < line.size(); ++i) StampSegment(line[i], line[i + 1], kNear, distance);
  Vectorized([&] {
    for (float& value : distance.values) value = -std::sqrt(value);
  });
  if (!line.closed) return distance;

  std::vector<std::vector<std::pair<double, int>>> crossings(window.height);
  const auto first_center = [](double coordinate, int from, int count) {
    return static_cast<int>(std::clamp(std::ceil(coordinate - 0.5) - from, 0.0, 1.0 * count));
  };
  for (int i = 0; i < line.size(); ++i) {
    const Vec2 a = line[i];
    const Vec2 b = line[i + 1];
    const int end = first_center(std::max(a.y, b.y), window.y, window.height);
    for (int row = first_center(std::min(a.y, b.y), window.y, window.height); row < end; ++row) {
      const double x = a.x + (window.y + row + 0.5 - a.y) / (b.y - a.y) * (b.x - a.x);
      crossings[row].emplace_back(x, b.y > a.y ? 1 : -1);
    }
  }
  for (int row = 0; row < window.height; ++row) {
    std::ranges::sort(crossings[row]);
    float* values = distance.values.data() + row * window.width;
    int winding = 0;
    int column = 0;
    for (const auto& [x, direction] : crossings[row]) {
      const int next = first_center(x, window.x, window.width);
      if (winding != 0)
        std::transform(values + column, values + next, values + column, std::negate());
      winding += direction;
      column = next;
    }
  }
  return distance;
}

Polyline TraceOutline(const Plane& coverage, double bridge) {
  constexpr double kSpeck = 12;
  constexpr size_t kMaxPieces = 16;
  std::vector<std::pair<double, Polyline>> pieces;
  for (Polyline& loop : Tracer(coverage).Loops()) {
    const double area = SignedArea(loop.points);
    if (area > kSpeck) pieces.emplace_back(area, std::move(loop));
  }
  if (pieces.empty()) return {};
  std::ranges::stable_sort(pieces, std::greater(), &std::pair<double, Polyline>::first);
  pieces.resize(std::min(pieces.size(), kMaxPieces));
  Polyline outline = std::move(pieces.front().second);
  pieces.erase(pieces.begin());
  // A piece may be in reach only by way of another.
  while (std::erase_if(
             pieces, [&](const auto& piece) { return Join(outline, piece.second, bridge); }) > 0) {
  }
  return outline;
}

}  // namespace rotofold
