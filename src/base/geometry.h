#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>

namespace rotofold {

// A position or an offset in pixels, from the top left of the display window, y down.
struct Vec2 {
  double x = 0;
  double y = 0;

  bool operator==(const Vec2&) const = default;
};

constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
constexpr Vec2 operator*(double s, Vec2 a) { return {s * a.x, s * a.y}; }
constexpr Vec2 operator/(Vec2 a, double s) { return {a.x / s, a.y / s}; }
constexpr Vec2& operator+=(Vec2& a, Vec2 b) { return a = a + b; }
constexpr Vec2& operator-=(Vec2& a, Vec2 b) { return a = a - b; }
constexpr double Dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
constexpr double Cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
constexpr double SquaredLength(Vec2 a) { return Dot(a, a); }
constexpr Vec2 Lerp(Vec2 a, Vec2 b, double t) { return a + t * (b - a); }
inline double Length(Vec2 a) { return std::sqrt(SquaredLength(a)); }

// The zero vector stays zero.
inline Vec2 Normalized(Vec2 a) {
  const double length = Length(a);
  return length > 0 ? a / length : a;
}

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
};

// Empty until it has been extended by a point.
struct Box {
  Vec2 min = {std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
  Vec2 max = -min;

  bool empty() const { return min.x > max.x; }
  Vec2 Center() const { return 0.5 * (min + max); }
  Vec2 Extent() const { return max - min; }
  bool Contains(Vec2 p) const {
    return min.x <= p.x && p.x <= max.x && min.y <= p.y && p.y <= max.y;
  }
  void Extend(Vec2 p) {
    min = {std::min(min.x, p.x), std::min(min.y, p.y)};
    max = {std::max(max.x, p.x), std::max(max.y, p.y)};
  }
};

Box BoundingBox(std::span<const Vec2> points);

// A projective map of the plane: a 3x3 matrix, row by row, that multiplies columns (x, y, 1).
struct Homography {
  std::array<double, 9> m = {1, 0, 0, 0, 1, 0, 0, 0, 1};

  static Homography Translation(Vec2 offset) { return {{1, 0, offset.x, 0, 1, offset.y, 0, 0, 1}}; }
  static Homography Scaling(Vec2 factor) { return {{factor.x, 0, 0, 0, factor.y, 0, 0, 0, 1}}; }
  // Clockwise on screen, since y points down.
  static Homography Rotation(double radians);

  Vec2 operator()(Vec2 p) const {
    return Vec2{m[0] * p.x + m[1] * p.y + m[2], m[3] * p.x + m[4] * p.y + m[5]} /
           (m[6] * p.x + m[7] * p.y + m[8]);
  }
  double Determinant() const;
  // Not finite if the determinant is zero.
  Homography Inverse() const;
  bool operator==(const Homography&) const = default;
};

// (a * b)(p) is a(b(p)).
Homography operator*(const Homography& a, const Homography& b);

}  // namespace rotofold
