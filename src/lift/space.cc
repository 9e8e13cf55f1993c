#include "lift/space.h"

#include <Eigen/Geometry>

namespace rotofold::lift {
namespace {

Eigen::Matrix3d ToEigen(const Mat3& m) {
  Eigen::Matrix3d result;
  for (int i = 0; i < 9; ++i) result(i / 3, i % 3) = m[i / 3][i % 3];
  return result;
}

Mat3 FromEigen(const Eigen::Matrix3d& m) {
  return {{{m(0, 0), m(0, 1), m(0, 2)}, {m(1, 0), m(1, 1), m(1, 2)}, {m(2, 0), m(2, 1), m(2, 2)}}};
}

double Determinant(const Mat3& m) { return Dot(m[0], Cross(m[1], m[2])); }

}  // namespace

Vec3 SolveRidged(Mat3 m, Vec3 right, double ridge) {
  const double added = ridge * Trace(m);
  for (int i = 0; i < 3; ++i) m[i] += added * kIdentity3[i];
  const double determinant = Determinant(m);
  if (determinant == 0) return {};
  return 1 / determinant * (right * Mat3{Cross(m[1], m[2]), Cross(m[2], m[0]), Cross(m[0], m[1])});
}

Mat3 RotationFromVector(Vec3 turn) {
  const Vec3 axis = Normalized(turn);
  return FromEigen(
      Eigen::AngleAxisd(Length(turn), Eigen::Vector3d(axis.x, axis.y, axis.z)).toRotationMatrix());
}

Mat3 RotationOntoZ(Vec3 direction) {
  const Vec3 axis = Cross(direction, {0, 0, 1});
  const double angle = std::atan2(Length(axis), direction.z);
  return RotationFromVector(angle * (axis == Vec3{} ? Vec3{1, 0, 0} : Normalized(axis)));
}

Mat3 NearestRotation(const Mat3& m) {
  const Eigen::JacobiSVD<Eigen::Matrix3d, Eigen::NoQRPreconditioner> svd(
      ToEigen(m), Eigen::ComputeFullU | Eigen::ComputeFullV);
  const Mat3 u = FromEigen(svd.matrixU());
  Mat3 v = Transposed(FromEigen(svd.matrixV()));
  if (Determinant(u) * Determinant(v) < 0) v[2] = -1 * v[2];
  return u * v;
}

std::array<double, 4> Quaternion(const Mat3& rotation) {
  const Eigen::Quaterniond q(ToEigen(rotation));
  return {q.x(), q.y(), q.z(), q.w()};
}

Mat3 Correlation(ConstView a, ConstView b) {
  Mat3 sum{};
  for (int j = 0; j < a.cols; ++j) AddOuter(sum, PointOf(a, j), PointOf(b, j));
  return sum;
}

}  // namespace rotofold::lift
