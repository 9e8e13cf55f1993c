#pragma once

#include "base/geometry.h"
#include "lift/space.h"

// One camera model serves weak and full perspective. A pose takes a point X of the object to
//
//   V = scale * rotation * X + (offset, 0),
//
// and a lens of focal length f shows it at (V.x, V.y) / (1 + V.z / f) from the principal point.
// Weak perspective is the case 1 / f = 0, so nothing is ill-conditioned on a long lens.

namespace rotofold::lift {

// A change of pose is a turn of the object about its origin (3), the logarithm of a growth (1) and
// a shift of the offset (2).
inline constexpr int kPoseSize = 6;

struct Pose {
  Mat3 rotation = kIdentity3;
  double scale = 1;
  Vec2 offset;

  Vec3 operator()(Vec3 point) const {
    return scale * (rotation * point) + Vec3{offset.x, offset.y, 0};
  }
  Vec3 Undo(Vec3 posed) const {
    return 1 / scale * ((posed - Vec3{offset.x, offset.y, 0}) * rotation);
  }
  // `change` has kPoseSize values.
  Pose Moved(const double* change) const {
    return {rotation * RotationFromVector({change[0], change[1], change[2]}),
            scale * std::exp(change[3]), offset + Vec2{change[4], change[5]}};
  }
};

struct Lens {
  double inverse_focal = 0;  // 1 / fx, per pixel.
  double aspect = 1;         // fy / fx.
  Vec2 center;               // The principal point.

  static Lens Pinhole(double fx, double fy, Vec2 center) { return {1 / fx, fy / fx, center}; }
  bool perspective() const { return inverse_focal > 0; }

  // Between pixels and square pixels counted from the principal point.
  Vec2 ToFilm(Vec2 pixel) const { return {pixel.x - center.x, (pixel.y - center.y) / aspect}; }
  Vec2 ToPixel(Vec2 film) const { return center + Vec2{film.x, aspect * film.y}; }

  // The floor keeps a trial step that puts a point behind the camera finite, and costly.
  double RelativeDepth(Vec3 posed) const { return std::max(1 + inverse_focal * posed.z, 1e-3); }
  Vec2 Project(Vec3 posed) const { return Vec2{posed.x, posed.y} / RelativeDepth(posed); }
  // The posed point at depth `z` that is seen at `film`.
  Vec3 Unproject(Vec2 film, double z) const {
    const Vec2 across = (1 + inverse_focal * z) * film;
    return {across.x, across.y, z};
  }
};

// Lens::ToFilm, in place, for rows that are in turn an image's x and y.
inline void ToFilm(const Lens& lens, View images) {
  for (int row = 0; row < images.rows; row += 2) {
    for (int j = 0; j < images.cols; ++j) {
      const Vec2 film = lens.ToFilm({images[row][j], images[row + 1][j]});
      images[row][j] = film.x;
      images[row + 1][j] = film.y;
    }
  }
}

// Where a point of the object falls on the film, and how that changes.
struct Projection {
  Vec2 film;
  Vec3 dx;             // The gradient of film.x by the point's position in the object.
  Vec3 dy;             // That of film.y.
  double by_offset{};  // The rate of film.x by offset.x, and of film.y by offset.y.

  Projection(const Lens& lens, const Pose& pose, Vec3 point) {
    const Vec3 posed = pose(point);
    by_offset = 1 / lens.RelativeDepth(posed);
    film = by_offset * Vec2{posed.x, posed.y};
    const Mat3& r = pose.rotation;
    dx = pose.scale * by_offset * (r[0] - lens.inverse_focal * film.x * r[2]);
    dy = pose.scale * by_offset * (r[1] - lens.inverse_focal * film.y * r[2]);
  }

  Vec2 Along(Vec3 motion) const { return {Dot(dx, motion), Dot(dy, motion)}; }
  Vec3 Back(Vec2 pull) const { return pull.x * dx + pull.y * dy; }

  // Writes the rates of film.x (axis 0) or film.y by a change of pose, and returns their end.
  double* WritePoseRates(int axis, Vec3 point, double* out) const {
    const Vec3 gradient = axis == 0 ? dx : dy;
    const Vec3 torque = Cross(point, gradient);
    for (const double rate : {torque.x, torque.y, torque.z, Dot(point, gradient),
                              (1 - axis) * by_offset, axis * by_offset})
      *out++ = rate;
    return out;
  }
};

}  // namespace rotofold::lift
