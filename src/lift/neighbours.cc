#include "lift/neighbours.h"

#include <algorithm>
#include <numeric>

#include "lift/decompose.h"

namespace rotofold::lift {

Mat3 PrincipalAxes(ConstView shape) {
  Matrix centered(shape);
  CenterRows(centered);
  const Matrix axes = TransposedCopy(SymmetricEigen(centered * Transposed(centered)).vectors);
  return {PointOf(axes, 0), PointOf(axes, 1), Cross(PointOf(axes, 0), PointOf(axes, 1))};
}

std::vector<int> OrderAlongLength(ConstView shape) {
  const Vec3 axis = PrincipalAxes(shape)[0];
  std::vector<int> order(shape.cols);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int j) { return Dot(axis, PointOf(shape, j)); });
  return order;
}

std::vector<std::vector<int>> Neighbourhoods(ConstView shape, int count) {
  const Vec3 axis = PrincipalAxes(shape)[0];
  const std::vector<int> order = OrderAlongLength(shape);
  std::vector<std::vector<int>> result(shape.cols);
  for (int place = 0; place < shape.cols; ++place) {
    const Vec3 center = PointOf(shape, order[place]);
    // Walks outward along the axis until nothing further on can be near enough.
    std::vector<std::pair<double, int>> nearest = {{-1, order[place]}};
    for (const int step : {-1, 1}) {
      for (int i = place + step; 0 <= i && i < shape.cols; i += step) {
        const Vec3 offset = PointOf(shape, order[i]) - center;
        if (std::ssize(nearest) == count && std::abs(Dot(axis, offset)) >= nearest.back().first)
          break;
        const std::pair entry(Length(offset), order[i]);
        nearest.insert(std::ranges::upper_bound(nearest, entry), entry);
        if (std::ssize(nearest) > count) nearest.pop_back();
      }
    }
    for (const auto& [distance, j] : nearest) result[order[place]].push_back(j);
  }
  return result;
}

}  // namespace rotofold::lift
