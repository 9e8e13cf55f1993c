#include "engine/latent_map.h"

#include "engine/spans.h"
#include "project/evaluate.h"

namespace rotofold {
namespace {

constexpr Size kVarianceSize = {128, 128};

// The nearest point within `tether` of the line between two keys.
Vec2 Tethered(Vec2 latent, Vec2 from, Vec2 to, double tether) {
  const Vec2 along = Normalized(to - from);
  const Vec2 foot = from + std::clamp(Dot(latent - from, along), 0.0, Length(to - from)) * along;
  return Length(latent - foot) <= tether ? latent : foot + tether * Normalized(latent - foot);
}

void TracePath(const Project& project, LatentMap& map, Progress& progress) {
  // A frame that is like no key is nearest to the mean shape, which lies off the map on all sides.
  const double tether = 0.2 * map.manifold.LatentBounds().Extent().x;
  progress.AddWork(map.frames.size());
  const std::vector<ShapeKey>& keys = map.shape.keys;
  for (int frame = map.frames.first; frame <= map.frames.last; ++frame) {
    const auto next = std::ranges::lower_bound(keys, frame, {}, &ShapeKey::frame);
    if (next != keys.end() && next->frame == frame) {
      const Embedding& key = map.manifold.keys()[next - keys.begin()];
      map.path.push_back({key.pose, key.latent});
    } else {
      // Searching from between the keys on either side keeps the path from leaping to a lookalike.
      const size_t after = std::min<size_t>(next - keys.begin(), keys.size() - 1);
      const size_t before = std::max<std::ptrdiff_t>(next - keys.begin() - 1, 0);
      const double along =
          double(frame - keys[before].frame) / std::max(keys[after].frame - keys[before].frame, 1);
      const Vec2 from = map.manifold.keys()[before].latent;
      const Vec2 to = map.manifold.keys()[after].latent;
      const Embedding found = map.manifold.Embed(WorldOutline(project, map.shape, frame).controls,
                                                 Lerp(from, to, along));
      map.path.push_back({found.pose, map.Constrain(Tethered(found.latent, from, to, tether))});
    }
    progress.Advance();
  }
}

// A square round the keys and the path. The last map's is kept for as long as it will do.
Box BoundsOf(const LatentMap& map, const LatentMap* previous) {
  Box used;
  for (const Embedding& key : map.manifold.keys()) used.Extend(key.latent);
  for (const Placement& frame : map.path) used.Extend(frame.latent);
  const double side =
      std::max({used.Extent().x, used.Extent().y, 0.75 * map.manifold.LatentBounds().Extent().x});
  const auto square = [&](double share) {
    const Vec2 half = share * side / 2 * Vec2{1, 1};
    return Box{used.Center() - half, used.Center() + half};
  };
  const bool fits = previous && previous->bounds.Extent().x < 2 * side &&
                    previous->bounds.Contains(square(1.1).min) &&
                    previous->bounds.Contains(square(1.1).max);
  return fits ? previous->bounds : square(1.4);
}

}  // namespace

Vec2 LatentMap::Constrain(Vec2 latent) const {
  if (keys.size() != 2) return latent;
  const Vec2 from = manifold.keys()[0].latent;
  const Vec2 to = manifold.keys()[1].latent;
  if (latent == to) return latent;
  const Vec2 along = Normalized(to - from);
  return from + Dot(latent - from, along) * along;
}

LatentMap MakeLatentMap(const Project& project, const Shot& shot, const Shape& shape,
                        const LatentMap* previous, const std::string& device, Progress& progress) {
  const DeviceChoice choice = ParseDeviceChoice(device);
  KeyControls keys = WorldKeys(project, shape);
  // A new solution moves the path, but the ground under it stays.
  ShapeManifold manifold =
      previous && previous->keys == keys
          ? previous->manifold
          : ShapeManifold::Train(keys,
                                 {previous ? &previous->manifold : nullptr, choice, &progress});
  LatentMap map = {shape, std::move(keys), std::move(manifold)};
  map.frames = Lifetime(shape, shot.frames);
  TracePath(project, map, progress);
  map.bounds = BoundsOf(map, previous);
  map.variance_size = kVarianceSize;
  map.variance = VarianceMap(map.manifold, map.bounds, kVarianceSize, choice);
  for (float& variance : map.variance) variance /= float(map.manifold.model().parameters.alpha);
  return map;
}

}  // namespace rotofold
