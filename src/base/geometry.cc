#include "base/geometry.h"

namespace rotofold {
namespace {

double Cofactor(const std::array<double, 9>& m, int row, int column) {
  const auto at = [&](int i, int j) { return m[(row + i) % 3 * 3 + (column + j) % 3]; };
  return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
}

}  // namespace

Box BoundingBox(std::span<const Vec2> points) {
  Box box;
  for (const Vec2 point : points) box.Extend(point);
  return box;
}

Homography Homography::Rotation(double radians) {
  const double c = std::cos(radians);
  const double s = std::sin(radians);
  return {{c, -s, 0, s, c, 0, 0, 0, 1}};
}

double Homography::Determinant() const {
  return m[0] * Cofactor(m, 0, 0) + m[1] * Cofactor(m, 0, 1) + m[2] * Cofactor(m, 0, 2);
}

Homography Homography::Inverse() const {
  const double determinant = Determinant();
  Homography inverse;
  for (int i = 0; i < 9; ++i) inverse.m[i] = Cofactor(m, i % 3, i / 3) / determinant;
  return inverse;
}

Homography operator*(const Homography& a, const Homography& b) {
  Homography product;
  for (int row = 0; row < 9; row += 3) {
    for (int column = 0; column < 3; ++column) {
      product.m[row + column] =
          a.m[row] * b.m[column] + a.m[row + 1] * b.m[3 + column] + a.m[row + 2] * b.m[6 + column];
    }
  }
  return product;
}

}  // namespace rotofold
