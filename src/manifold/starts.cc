#include "manifold/starts.h"

#include <algorithm>
#include <numeric>

#include <Eigen/Core>

#include "compute/algebra.h"
#include "compute/device.h"

namespace rotofold {
namespace {

using Table = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Column = Eigen::VectorXd;
using Layout = std::vector<Vec2>;

// Layouts are worked out on at most this many keys, evenly spread, and the rest are placed by them.
constexpr int kMaxLandmarks = 384;

// The product of every row of Y with every `step`th.
Table RowProducts(const GplvmData& data, int step) {
  const int count = (data.rows + step - 1) / step;
  auto* values = const_cast<double*>(data.values.data());
  const MatrixView all = {values, data.rows, data.columns, data.columns};
  const MatrixView chosen = {values, count, data.columns, step * data.columns};
  Table products(data.rows, count);
  CpuDevice().algebra().Multiply(
      {{products.data(), data.rows, count, count}, all, chosen.Transposed()});
  return products;
}

// The leading eigenvectors of a symmetric matrix, each times the root of its eigenvalue, by power
// iteration. Those beyond its rank are zero.
std::vector<Column> LeadingAxes(Table matrix, int count) {
  constexpr int kMaxIterations = 60;
  const double negligible = 1e-9 * matrix.trace();
  std::vector<Column> axes(count, Column::Zero(matrix.rows()));
  for (Column& axis : axes) {
    // Irregular, so that no symmetry of the keys hides a direction from it.
    Column v = Column::LinSpaced(matrix.rows(), 1, matrix.rows()).array().square().sin(), next;
    double value = 0;
    for (int i = 0; i < kMaxIterations; ++i) {
      next = matrix.lazyProduct(v);
      value = next.norm();
      if (!(value > negligible)) return axes;
      next /= value;
      v.swap(next);
      if ((v - next).squaredNorm() < 1e-5) break;
    }
    axis = std::sqrt(value) * v;
    matrix -= axis.lazyProduct(axis.transpose());
  }
  return axes;
}

Layout Zip(const Column& x, const Column& y) {
  Layout layout(x.size());
  for (int i = 0; i < x.size(); ++i) layout[i] = {x[i], y[i]};
  return layout;
}

// Lengths of the shortest paths through a graph that joins each key to its nearest, and to the next
// in time, which keeps it connected.
Eigen::MatrixXf PathLengths(const Table& gram) {
  constexpr int kNeighbours = 3;
  const int n = gram.rows();
  Eigen::MatrixXf paths = Eigen::MatrixXf::Constant(n, n, INFINITY);
  std::vector<float> distances(n), sorted;
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      distances[j] = std::sqrt(std::max(gram(i, i) + gram(j, j) - 2 * gram(i, j), 0.0));
    }
    sorted = distances;
    const auto furthest = sorted.begin() + std::min(kNeighbours, n - 1);
    std::ranges::nth_element(sorted, furthest);
    for (int j = 0; j < n; ++j) {
      if (distances[j] <= *furthest || j == i + 1) paths(i, j) = paths(j, i) = distances[j];
    }
  }
  for (int via = 0; via < n; ++via) {
    for (int j = 0; j < n; ++j) {
      paths.col(j) = paths.col(j).array().min(paths.col(via).array() + paths(via, j));
    }
  }
  return paths;
}

// Isomap, which lays flat a path that the principal components would fold onto itself.
Layout Unfolded(const Table& gram, const Table& products, double unit) {
  Table centered = -0.5 * PathLengths(gram).cast<double>().array().square();
  const Column means = centered.rowwise().mean();
  centered.colwise() -= means;
  centered.rowwise() -= (means.array() - means.mean()).matrix().transpose();
  const std::vector<Column> axes = LeadingAxes(centered, 2);
  Layout layout(products.rows());
  for (int i = 0; i < products.rows(); ++i) {
    int nearest = 0;
    (2 * products.row(i) - gram.diagonal().transpose()).maxCoeff(&nearest);
    layout[i] = unit * Vec2{axes[0][nearest], axes[1][nearest]};
  }
  return layout;
}

// The keys in time order along an arc, for a shape that never repeats itself.
Layout InOrder(const Table& gram, int keys, int step, double unit) {
  constexpr double kArc = 5;  // Radians.
  std::vector<double> travelled(gram.rows() + 1);
  for (int i = 1; i < gram.rows(); ++i) {
    const double squared = gram(i, i) + gram(i - 1, i - 1) - 2 * gram(i, i - 1);
    travelled[i] = travelled[i - 1] + unit * std::sqrt(std::max(squared, 0.0));
  }
  travelled.back() = travelled[gram.rows() - 1];
  const double radius = std::max(travelled.back() / kArc, unit);
  Layout layout(keys);
  for (int i = 0; i < keys; ++i) {
    const double angle =
        std::lerp(travelled[i / step], travelled[i / step + 1], 1.0 * (i % step) / step) / radius;
    layout[i] = radius * Vec2{std::cos(angle), std::sin(angle)};
  }
  return layout;
}

}  // namespace

std::vector<double> GramMatrix(const GplvmData& data) {
  const Table gram = RowProducts(data, 1);
  return {gram.data(), gram.data() + gram.size()};
}

std::vector<Layout> StartingLayouts(const GplvmData& data) {
  const int step = (data.rows + kMaxLandmarks - 1) / kMaxLandmarks;
  const Table products = RowProducts(data, step);
  Table gram(products.cols(), products.cols());
  for (int i = 0; i < gram.rows(); ++i) gram.row(i) = products.row(i * step);

  std::vector<Column> components = LeadingAxes(gram, 3);
  for (Column& component : components) {
    component = std::sqrt(data.rows) * Column(products.lazyProduct(component)).normalized();
  }
  std::vector<Layout> layouts = {Zip(components[0], components[1])};
  // Three keys lie in a plane, which the components show as it is.
  if (data.rows <= 3) return layouts;
  // About one length scale for a typical distance between two shapes.
  const double unit = 0.7 / std::sqrt(data.columns);
  layouts.push_back(Unfolded(gram, products, unit));
  layouts.push_back(InOrder(gram, data.rows, step, unit));
  layouts.push_back(Zip(0.5 * components[0], 0.5 * components[1]));
  layouts.push_back(Zip(components[0], components[2]));
  layouts.push_back(Zip(components[0], std::sqrt(0.5) * (components[1] + components[2])));
  layouts.push_back(Zip(components[0], std::sqrt(0.5) * (components[1] - components[2])));
  return layouts;
}

}  // namespace rotofold
