#include "engine/lift.h"

#include <numeric>

#include "api/boundary.h"

namespace rotofold::v0 {
namespace {

lift::Method Method(LiftMethod method) {
  switch (method) {
    case LiftMethod::kProcrustean:
      return lift::Method::kProcrustean;
    case LiftMethod::kPpca:
      return lift::Method::kPpca;
    case LiftMethod::kPpcaDynamics:
      return lift::Method::kPpcaDynamics;
    case LiftMethod::kCoarseToFine:
      return lift::Method::kCoarseToFine;
    case LiftMethod::kRigid:
      return lift::Method::kRigid;
  }
  throw Error("there is no such lifting method");
}

lift::Options Settings(const LiftOptions& options, double pixel_aspect) {
  if (!options.intrinsics) return {Method(options.method), {.aspect = pixel_aspect}};
  const auto [fx, fy, center] = *options.intrinsics;
  if (!(fx > 0 && fy > 0 && std::isfinite(fx + fy + center.x + center.y))) {
    throw Error("the intrinsics must be finite, with fx and fy above 0");
  }
  return {Method(options.method), lift::Lens::Pinhole(fx, fy, ToEngine(center))};
}

std::vector<int> CountFromZero(size_t count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

lift::Tracks Table(const Tracks& tracks) {
  lift::Tracks table(CountFromZero(tracks.size()),
                     CountFromZero(tracks.empty() ? 0 : tracks[0].size()));
  for (int t = 0; t < table.num_frames(); ++t) {
    if (std::ssize(tracks[t]) != table.num_points()) {
      throw engine::Error("frame {} has {} points, but the first has {}", t, tracks[t].size(),
                          table.num_points());
    }
    for (int j = 0; j < table.num_points(); ++j) {
      if (!tracks[t][j]) continue;
      const Vec2 position = ToEngine(*tracks[t][j]);
      if (!std::isfinite(Length(position))) {
        throw engine::Error("frame {}, point {}: the position is not finite", t, j);
      }
      table.Set(t, j, position);
    }
  }
  return table;
}

Lifted Result(const lift::Reconstruction& reconstruction) {
  const lift::Shapes shapes = InCameraFrame(reconstruction);
  Lifted lifted = {.frames = shapes.frames, .points = shapes.points, .doubt = reconstruction.doubt};
  for (int t = 0; t < shapes.num_frames(); ++t) {
    std::vector<Point3>& row = lifted.positions.emplace_back();
    for (int j = 0; j < shapes.num_points(); ++j) {
      const auto [x, y, z] = lift::PointOf(shapes[t], j);
      row.push_back({x, y, z});
    }
  }
  return lifted;
}

}  // namespace

Lifted Lift(const Tracks& tracks, const LiftOptions& options, const Progress& progress) {
  return Translated([&] {
    return Result(lift::Lift(Table(tracks), Settings(options, 1), Access::Counter(progress)));
  });
}

Lifted Project::Lift(ShapeId shape, const LiftOptions& options, const Progress& progress) const {
  return Translated([&] {
    const Shot& shot = state_->shot;
    const lift::Options settings = Settings(options, shot.pixel_aspect);
    const lift::Tracks tracks = TrackShape(state_->project, shot, GetShape(state_->project, shape),
                                           shot.frames, Access::Counter(progress));
    return Result(lift::Lift(tracks, settings, Access::Counter(progress)));
  });
}

}  // namespace rotofold::v0
