#pragma once

#include <array>
#include <cmath>

#include "lift/matrix.h"

namespace rotofold::lift {

// In a camera's frame, x is to the right, y down and z away from the camera.
struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  constexpr double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  bool operator==(const Vec3&) const = default;
};

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator*(double s, Vec3 a) { return {s * a.x, s * a.y, s * a.z}; }
constexpr Vec3& operator+=(Vec3& a, Vec3 b) { return a = a + b; }
constexpr double Dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 Cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double Length(Vec3 a) { return std::sqrt(Dot(a, a)); }
// The zero vector stays zero.
inline Vec3 Normalized(Vec3 a) { return a == Vec3{} ? a : 1 / Length(a) * a; }

// Three rows.
using Mat3 = std::array<Vec3, 3>;
inline constexpr Mat3 kIdentity3 = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

constexpr Vec3 operator*(const Mat3& m, Vec3 v) {
  return {Dot(m[0], v), Dot(m[1], v), Dot(m[2], v)};
}
// The transpose of `m`, times `v`.
constexpr Vec3 operator*(Vec3 v, const Mat3& m) { return v.x * m[0] + v.y * m[1] + v.z * m[2]; }
constexpr Mat3 operator*(const Mat3& a, const Mat3& b) { return {a[0] * b, a[1] * b, a[2] * b}; }
constexpr Mat3 Transposed(const Mat3& m) {
  return {{{m[0].x, m[1].x, m[2].x}, {m[0].y, m[1].y, m[2].y}, {m[0].z, m[1].z, m[2].z}}};
}
// m += a b'.
constexpr void AddOuter(Mat3& m, Vec3 a, Vec3 b) {
  m = {m[0] + a.x * b, m[1] + a.y * b, m[2] + a.z * b};
}
constexpr double Trace(const Mat3& m) { return m[0].x + m[1].y + m[2].z; }

// Solves (m + ridge I) x = right, where `ridge` is given as a share of the trace. Zero if singular.
Vec3 SolveRidged(Mat3 m, Vec3 right, double ridge);

// The right-handed turn by the vector's length, in radians, about its direction.
Mat3 RotationFromVector(Vec3 turn);
// The smallest rotation that takes `direction` to the z axis.
Mat3 RotationOntoZ(Vec3 direction);
// The rotation R that maximises trace(R' m).
Mat3 NearestRotation(const Mat3& m);
// The rotation that shows an object with its z negated as `r` shows the object, but for depth.
constexpr Mat3 Mirrored(const Mat3& r) {
  return {{{r[0].x, r[0].y, -r[0].z}, {r[1].x, r[1].y, -r[1].z}, {-r[2].x, -r[2].y, r[2].z}}};
}
// x, y, z, w.
std::array<double, 4> Quaternion(const Mat3& rotation);

// A shape is a view of three rows, x, y and z, with a column for each point.
inline Vec3 PointOf(ConstView shape, int j) { return {shape[0][j], shape[1][j], shape[2][j]}; }
inline void SetPoint(View shape, int j, Vec3 p) {
  shape[0][j] = p.x;
  shape[1][j] = p.y;
  shape[2][j] = p.z;
}
// The sum over points of a b'.
Mat3 Correlation(ConstView a, ConstView b);

}  // namespace rotofold::lift
