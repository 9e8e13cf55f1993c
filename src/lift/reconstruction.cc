#include "lift/reconstruction.h"

namespace rotofold::lift {

Reconstruction::Reconstruction(const Tracks& tracks, const Lens& lens)
    : shapes{tracks.frames, tracks.points, Matrix(3 * tracks.num_frames(), tracks.num_points())},
      poses(tracks.num_frames()),
      lens(lens) {}

Shapes InCameraFrame(const Reconstruction& reconstruction) {
  const Lens& lens = reconstruction.lens;
  Shapes result = reconstruction.shapes;
  for (int t = 0; t < result.num_frames(); ++t) {
    const Pose& pose = reconstruction.poses[t];
    for (int j = 0; j < result.num_points(); ++j) {
      Vec3 p = pose(PointOf(result[t], j));
      if (lens.perspective()) p = 1 / pose.scale * (p + Vec3{0, 0, 1 / lens.inverse_focal});
      SetPoint(result[t], j, p);
    }
  }
  return result;
}

double ReprojectionError(const Reconstruction& reconstruction, const Tracks& tracks) {
  double sum = 0;
  for (int t = 0; t < tracks.num_frames(); ++t) {
    for (int j = 0; j < tracks.num_points(); ++j) {
      if (tracks.Sees(t, j)) sum += SquaredLength(reconstruction.Pixel(t, j) - tracks.At(t, j));
    }
  }
  return std::sqrt(sum / SquaredNorm(tracks.seen));
}

double ViewSpread(const Reconstruction& reconstruction) {
  std::vector<Vec3> sights;
  Vec3 mean;
  for (const Pose& pose : reconstruction.poses) {
    const Vec2 aside = reconstruction.lens.inverse_focal * pose.offset;
    sights.push_back(Normalized(Vec3{aside.x, aside.y, 1} * pose.rotation));
    mean += sights.back();
  }
  double sum = 0;
  for (const Vec3 sight : sights) {
    sum += std::pow(std::atan2(Length(Cross(sight, mean)), Dot(sight, mean)), 2);
  }
  return std::sqrt(sum / sights.size());
}

bool RunsAwayInDepth(const Reconstruction& reconstruction) {
  constexpr double kMaxDepthOverWidth = 2.5;
  Shapes shapes = InCameraFrame(reconstruction);
  CenterRows(shapes.positions);
  double depth = 0;
  for (int t = 0; t < shapes.num_frames(); ++t) depth += SquaredNorm(shapes[t].Rows(2, 1));
  return !(depth <= std::pow(kMaxDepthOverWidth, 2) * (SquaredNorm(shapes.positions) - depth));
}

Reconstruction Flat(const Tracks& tracks, const Matrix& filled, const Lens& lens) {
  Reconstruction result(tracks, lens);
  result.doubt =
      "the motion cannot determine depth, so the result is flat: the object must have relief, and "
      "turn out of the image's plane";
  for (int t = 0; t < tracks.num_frames(); ++t) {
    for (int j = 0; j < tracks.num_points(); ++j) {
      const Vec2 film = lens.ToFilm({filled[2 * t][j], filled[2 * t + 1][j]});
      SetPoint(result.shapes[t], j, {film.x, film.y, 0});
    }
    const Matrix middle = CenterRows(result.shapes[t]);
    result.poses[t].offset = {middle[0][0], middle[1][0]};
  }
  return result;
}

}  // namespace rotofold::lift
