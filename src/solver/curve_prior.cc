#include "solver/curve_prior.h"

#include <numeric>

#include "solver/control_chain.h"

namespace rotofold {
namespace {

constexpr float kCorrelationLength = 1.3;
constexpr float kShortestLink = 0.02;
// In fitting: moves that were themselves held by a prior understate the spread, which has a floor.
constexpr double kLeeway = 1.2;
constexpr double kLeastSpread = 1e-3;
// A link is judged with this many on either side, and by this share with the whole curve.
constexpr int kNeighbours = 4;
constexpr double kPooling = 0.1;

}  // namespace

CurvePrior::CurvePrior(const Topology& topology, std::span<const Vec2> shape)
    : to_rest_(shape.size(), 1e-3) {
  const std::vector<int> chain = ControlChain(topology);
  for (size_t i = 0; i + (topology.closed ? 0 : 1) < chain.size(); ++i) {
    const auto [a, b] = std::minmax(chain[i], chain[(i + 1) % chain.size()]);
    if (a == b) continue;
    const double length = (Length(shape[a] - shape[b]) + kShortestLink) / kCorrelationLength;
    links_.push_back({a, b, 0.5 / length});
    to_rest_[a] += length / 4;
    to_rest_[b] += length / 4;
  }
}

CurvePrior CurvePrior::FittedTo(std::span<const std::vector<double>> moves) const {
  const int count = static_cast<int>(links_.size());
  std::vector<double> energies(count);
  double total = 0;
  for (const std::vector<double>& move : moves) {
    const auto of = [&](int control) { return Vec2{move[2 * control], move[2 * control + 1]}; };
    for (int i = 0; i < std::ssize(to_rest_); ++i) total += to_rest_[i] * SquaredLength(of(i));
    for (int i = 0; i < count; ++i)
      energies[i] += links_[i].stiffness * SquaredLength(of(links_[i].a) - of(links_[i].b));
  }
  const double in_links = std::reduce(energies.begin(), energies.end()) + 1e-12;
  const double variance =
      (total + in_links) / static_cast<double>(2 * to_rest_.size() * moves.size());
  CurvePrior fitted = Scaled(1 / (kLeeway * kLeeway * variance + kLeastSpread * kLeastSpread));
  for (int i = 0; i < count; ++i) {
    double near = 0;
    for (int k = -kNeighbours; k <= kNeighbours; ++k)
      near += energies[(i + k + kNeighbours * count) % count] / (2 * kNeighbours + 1);
    fitted.links_[i].stiffness /= std::lerp(near * count / in_links, 1.0, kPooling);
  }
  return fitted;
}

CurvePrior CurvePrior::Scaled(double information) const {
  CurvePrior scaled = *this;
  for (double& stiffness : scaled.to_rest_) stiffness *= information;
  for (Link& link : scaled.links_) link.stiffness *= information;
  return scaled;
}

void CurvePrior::AddTo(SkylineMatrix& matrix, double weight) const {
  for (int i = 0; i < matrix.size(); ++i) matrix(i, i) += weight * to_rest_[i / 2];
  for (const Link& link : links_) {
    for (const int axis : {0, 1}) {
      const int a = 2 * link.a + axis;
      const int b = 2 * link.b + axis;
      matrix(a, a) += weight * link.stiffness;
      matrix(b, b) += weight * link.stiffness;
      matrix(b, a) -= weight * link.stiffness;
    }
  }
}

void CurvePrior::MultiplyAdd(double weight, std::span<const double> x,
                             std::span<double> product) const {
  for (size_t i = 0; i < x.size(); ++i) product[i] += weight * to_rest_[i / 2] * x[i];
  for (const Link& link : links_) {
    for (const int axis : {0, 1}) {
      const double force = weight * link.stiffness * (x[2 * link.a + axis] - x[2 * link.b + axis]);
      product[2 * link.a + axis] += force;
      product[2 * link.b + axis] -= force;
    }
  }
}

}  // namespace rotofold
