#include "engine/lift.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "base/file.h"
#include "engine/lift_files.h"
#include "engine/lift_tracker.h"
#include "engine/outlines.h"
#include "evidence/places.h"
#include "lift/csv.h"
#include "plate/image_file.h"
#include "project/evaluate.h"
#include "project/gaps.h"

namespace rotofold {
namespace {

// A shorter track says little about depth.
constexpr int kShortestTrack = 10;
// New features start all through a shot, so without a limit the work would grow as its square.
constexpr long kMostFeatures = 1000;

CurvePlace PlaceOfPoint(const Topology& topology, int point) {
  return point < topology.NumSegments() ? CurvePlace{point, 0} : CurvePlace{point - 1, 1};
}

TrackedRegion RegionOf(const Project& project, const Shot& shot, const Shape& shape, int frame) {
  TrackedRegion region{FlatOutline(project, shape, frame),
                       OccluderOutlines(project, shot, shape, frame)};
  std::erase_if(region.occluders, [](const Polyline& line) { return !line.closed; });
  return region;
}

std::vector<FeatureTrack> LongFeatures(const Project& project, const Shot& shot, const Shape& shape,
                                       FrameRange frames, Progress& progress) {
  if (!shot.plate || !shape.topology.closed) return {};
  std::vector<Anchor> keys;
  keys.reserve(shape.keys.size());
  for (const ShapeKey& key : shape.keys) {
    keys.push_back({key.frame, WorldOutline(project, shape, key.frame).controls});
  }
  std::vector<FeatureTrack> features = TrackFeatures(
      *shot.plate, frames, Places(shape.topology, keys, shot.size).factor(),
      [&](int frame) { return RegionOf(project, shot, shape, frame); }, progress);
  std::erase_if(features, [&](const FeatureTrack& feature) {
    return std::ssize(feature.positions) < std::min(kShortestTrack, frames.size());
  });
  const long room = lift::kMaxPositions / frames.size() - shape.topology.num_points;
  if (const long most = std::clamp(room, 0L, kMostFeatures); std::ssize(features) > most) {
    std::ranges::sort(features, std::greater(),
                      [](const FeatureTrack& feature) { return feature.positions.size(); });
    features.resize(most);
  }
  return features;
}

std::vector<int> Numbers(int first, int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

}  // namespace

lift::Tracks TrackShape(const Project& project, const Shot& shot, const Shape& shape,
                        FrameRange frames, Progress& progress) {
  frames = Intersection(frames, Lifetime(shape, shot.frames));
  const Topology& topology = shape.topology;
  if (shape.keys.empty() || topology.NumSegments() == 0 || frames.size() < lift::kMinFrames) {
    throw Error("shape \"{}\" needs a curve on at least {} frames to be lifted", shape.name,
                lift::kMinFrames);
  }
  CheckFresh(project, shape, shot.frames, frames);
  const std::vector<FeatureTrack> features = LongFeatures(project, shot, shape, frames, progress);
  lift::Tracks tracks(Numbers(frames.first, frames.size()),
                      Numbers(0, topology.num_points + static_cast<int>(features.size())));
  for (int t = 0; t < frames.size(); ++t) {
    const std::vector<Vec2> controls = WorldOutline(project, shape, frames.first + t).controls;
    const std::vector<Polyline> occluders =
        RegionOf(project, shot, shape, frames.first + t).occluders;
    for (int j = 0; j < topology.num_points; ++j) {
      const Vec2 p = PositionStencil(topology, PlaceOfPoint(topology, j))(controls);
      const auto hides = [&](const Polyline& occluder) { return Encloses(occluder, p); };
      // The artist placed even a hidden point on a key.
      if (FindKey(shape, frames.first + t) || std::ranges::none_of(occluders, hides))
        tracks.Set(t, j, p);
    }
  }
  for (int i = 0; i < std::ssize(features); ++i) {
    int t = features[i].first - frames.first;
    for (const Vec2 p : features[i].positions) tracks.Set(t++, topology.num_points + i, p);
  }
  return tracks;
}

lift::Reconstruction LiftShape(const Project& project, const Shot& shot, const Shape& shape,
                               FrameRange frames, Progress& progress) {
  return Lift(TrackShape(project, shot, shape, frames, progress),
              {.lens = {.aspect = shot.pixel_aspect}}, progress);
}

std::vector<Observation> ReprojectedObservations(const lift::Tracks& tracks, const Shape& shape,
                                                 Progress& progress) {
  // In pixels: no model is trusted more than this.
  constexpr double kLeastError = 1;
  const lift::Reconstruction model =
      Lift(tracks, {.method = lift::Method::kPpcaDynamics}, progress);
  std::vector<Observation> observations;
  for (int j = 0; j < shape.topology.num_points; ++j) {
    double squares = 0;
    double count = 0;
    for (int t = 0; t < tracks.num_frames(); ++t) {
      squares += tracks.seen[t][j] * SquaredLength(model.Pixel(t, j) - tracks.At(t, j));
      count += tracks.seen[t][j];
    }
    const double variance = squares / count + kLeastError * kLeastError;
    for (int t = 0; t < tracks.num_frames(); ++t) {
      observations.push_back({tracks.frames[t], PlaceOfPoint(shape.topology, j), model.Pixel(t, j),
                              Information::Isotropic(1 / variance)});
    }
  }
  return observations;
}

bool IsGltfName(const std::filesystem::path& path) {
  return ExtensionOf(path) == ".gltf" || ExtensionOf(path) == ".glb";
}

void WriteLifted(const lift::Reconstruction& lifted, const Shot& shot,
                 const std::filesystem::path& path) {
  if (IsGltfName(path)) return WriteGltf(lifted, shot.frame_rate, shot.size, path);
  WriteFile(path, ToCsv(InCameraFrame(lifted)), Durability::kSurvivesKill);
}

}  // namespace rotofold
