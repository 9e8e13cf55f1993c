#include "engine/lift_tracker.h"

#include <algorithm>

#include "evidence/patch_flow.h"
#include "evidence/region.h"

namespace rotofold {
namespace {

// Distances are in working pixels.
constexpr double kMargin = 32;
constexpr double kLeastClearance = 4;
constexpr double kStartingClearance = 6;
constexpr double kMaxRoundTrip = 0.3;
constexpr double kMaxStrayFromFlow = 1;
constexpr double kLeastSpacing = 6;
constexpr double kFeaturesInFrame = 120;
// Of the gradient in its weakest direction, in 8-bit steps for each pixel.
constexpr double kLeastContrast = 1.5;

struct WorkingFrame {
  Vec2 middle;
  Pyramid picture;
  Plane clearance;  // The distance to the nearest edge of the region, negative outside it.
  Plane weight;

  bool Clears(Vec2 p, double distance) const {
    const PixelRect r = clearance.rect;
    return p.x >= r.x + kPatchSize && p.x < r.right() - kPatchSize && p.y >= r.y + kPatchSize &&
           p.y < r.bottom() - kPatchSize &&
           clearance(static_cast<int>(p.x), static_cast<int>(p.y)) >= distance;
  }

  // The motion of the patch round `p` to `target`, searched for from `start`.
  Vec2 Follow(Vec2 p, const WorkingFrame& target, Vec2 start) const {
    const Patch patch(picture[0], weight, static_cast<int>(std::lround(p.x)) - kPatchSize / 2,
                      static_cast<int>(std::lround(p.y)) - kPatchSize / 2);
    return patch.Refine(target.picture[0], patch.Refine(target.picture[0], start).offset).offset;
  }

  double Contrast(int x, int y) const {
    Information sum;
    for (const Plane& plane : picture[0]) {
      for (int v = y - kPatchSize / 2; v < y + kPatchSize / 2; ++v) {
        for (int u = x - kPatchSize / 2; u < x + kPatchSize / 2; ++u) {
          const Vec2 g =
              Vec2{plane(u + 1, v) - plane(u - 1, v), plane(u, v + 1) - plane(u, v - 1)} / 2;
          sum = sum + Information{g.x * g.x, g.x * g.y, g.y * g.y};
        }
      }
    }
    const double least = (sum.xx + sum.yy) / 2 - std::hypot((sum.xx - sum.yy) / 2, sum.xy);
    return std::sqrt(std::max(least, 0.0)) / kPatchSize;
  }
};

Polyline Shrunk(Polyline line, int factor) {
  for (Vec2& point : line.points) point = point / factor;
  return line;
}

WorkingFrame ReadFrame(WorkingFootage& footage, int frame, const TrackedRegion& region) {
  const Polyline outline = Shrunk(region.outline, footage.factor());
  const PixelRect bounds = footage.bounds();
  const Box whole = BoundingBox(outline.points);
  Box box;
  for (const Vec2 p : {whole.min, whole.max}) {
    box.Extend(
        {std::clamp<double>(p.x, 0, bounds.width), std::clamp<double>(p.y, 0, bounds.height)});
  }
  const PixelRect window = AlignedWindow(box, kMargin, kWindowAlignment);
  WorkingFrame result{whole.Center(), BuildPyramid(footage.Read(frame, window)),
                      SignedDistance(outline, window), Plane(window)};
  for (const Polyline& occluder : region.occluders) {
    const Plane inside = SignedDistance(Shrunk(occluder, footage.factor()), window);
    for (std::size_t i = 0; i < inside.size(); ++i) {
      result.clearance[i] = std::min(result.clearance[i], -inside[i]);
    }
  }
  for (int y = window.y; y < window.bottom(); ++y) {
    for (int x = window.x; x < window.right(); ++x) {
      float& clearance = result.clearance(x, y);
      clearance = std::min<float>(clearance, std::min({x, y, bounds.width - x, bounds.height - y}));
      result.weight(x, y) = std::clamp(clearance - 0.5F, 0.0F, 1.0F);
    }
  }
  return result;
}

// The corners that are far enough from `taken` and from each other, the strongest first.
std::vector<Vec2> NewFeatures(const WorkingFrame& frame, std::vector<Vec2> taken) {
  const double area = std::ranges::count(frame.weight.values, 1.0F);
  const double spacing = std::max(std::sqrt(0.6 * area / kFeaturesInFrame), kLeastSpacing);
  const auto is_free = [&](Vec2 p) {
    return std::ranges::none_of(taken,
                                [&](Vec2 q) { return SquaredLength(p - q) < spacing * spacing; });
  };
  std::vector<std::pair<double, Vec2>> corners;
  const PixelRect window = frame.weight.rect;
  const int step = static_cast<int>(spacing / 3);
  for (int y = window.y; y < window.bottom(); y += step) {
    for (int x = window.x; x < window.right(); x += step) {
      const Vec2 p = {1.0 * x, 1.0 * y};
      if (!frame.Clears(p, kStartingClearance) || !is_free(p)) continue;
      if (const double contrast = frame.Contrast(x, y); contrast >= kLeastContrast) {
        corners.emplace_back(-contrast, p);
      }
    }
  }
  std::ranges::sort(corners, {}, &std::pair<double, Vec2>::first);
  const auto known = std::ssize(taken);
  for (const auto& [strength, p] : corners) {
    if (is_free(p)) taken.push_back(p);
  }
  return {taken.begin() + known, taken.end()};
}

}  // namespace

std::vector<FeatureTrack> TrackFeatures(const Plate& plate, FrameRange frames, int factor,
                                        const std::function<TrackedRegion(int frame)>& region,
                                        Progress& progress) {
  progress.AddWork(frames.size());
  WorkingFootage footage(plate, factor);
  std::vector<FeatureTrack> tracks;
  std::vector<std::size_t> alive;
  WorkingFrame last;
  for (int frame = frames.first; frame <= frames.last; ++frame) {
    WorkingFrame now = ReadFrame(footage, frame, region(frame));
    std::vector<Vec2> taken;
    if (!alive.empty()) {
      const PatchFlow flow = MatchLayer(last.picture, last.weight, now.picture,
                                        {.expected = now.middle - last.middle});
      std::erase_if(alive, [&](std::size_t index) {
        const Vec2 from = tracks[index].positions.back() / factor;
        const Vec2 motion = last.Follow(from, now, flow.At(from));
        if (Length(motion - flow.At(from)) > kMaxStrayFromFlow) return true;
        if (!now.Clears(from + motion, kLeastClearance)) return true;
        const Vec2 back = now.Follow(from + motion, last, -motion);
        if (Length(motion + back) > kMaxRoundTrip) return true;
        taken.push_back(from + (motion - back) / 2);
        tracks[index].positions.push_back(factor * taken.back());
        return false;
      });
    }
    for (const Vec2 p : NewFeatures(now, taken)) {
      alive.push_back(tracks.size());
      tracks.push_back({frame, {factor * p}});
    }
    last = std::move(now);
    progress.Advance();
  }
  return tracks;
}

}  // namespace rotofold
