#include "manifold/training.h"

#include <deque>
#include <utility>

#include <Eigen/Cholesky>

namespace rotofold {
namespace {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

double Objective(const Matrix& gram, int columns, const Vector& theta, Vector& gradient,
                 Matrix& whitening) {
  const int n = gram.rows();
  const double alpha = std::exp(theta[2 * n]), beta = std::exp(theta[2 * n + 1]);
  const double excess = std::exp(theta[2 * n + 2]);
  const auto offset = [&](int i, int j) {
    return Vec2{theta[i] - theta[j], theta[n + i] - theta[n + j]};
  };
  Matrix kernel(n, n);
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j <= i; ++j) {
      kernel(i, j) = kernel(j, i) = alpha * std::exp(-0.5 * beta * SquaredLength(offset(i, j)));
    }
  }
  const Eigen::LLT<Matrix> factor(kernel + (kNoiseFloor + excess) * Matrix::Identity(n, n));
  if (factor.info() != Eigen::Success) return INFINITY;
  whitening = factor.matrixL().solve(Matrix::Identity(n, n));
  const Matrix inverse = whitening.transpose() * whitening, product = inverse * gram;
  const Matrix by_kernel = 0.5 * (columns * inverse - product * inverse);
  gradient = theta;
  gradient[2 * n + 2] = excess * by_kernel.trace();
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      const double weight = by_kernel(i, j) * kernel(i, j);
      gradient[i] -= 2 * beta * weight * offset(i, j).x;
      gradient[n + i] -= 2 * beta * weight * offset(i, j).y;
      gradient[2 * n] += weight;
      gradient[2 * n + 1] -= 0.5 * beta * weight * SquaredLength(offset(i, j));
    }
  }
  return -columns * whitening.diagonal().array().log().sum() + 0.5 * product.trace() +
         0.5 * theta.head(2 * n + 2).squaredNorm();
}

Vector PrincipalStart(Matrix gram) {
  const int n = gram.rows();
  Vector theta = Vector::Zero(2 * n + 3);
  for (int axis = 0; axis < 2 && gram.trace() > 1e-9; ++axis) {
    int largest = 0;
    gram.diagonal().maxCoeff(&largest);
    Vector v = gram.col(largest);
    for (int i = 0; i < 100; ++i) v = (gram * v).normalized();
    gram -= v.dot(gram * v) * v * v.transpose();
    theta.segment(axis * n, n) = std::sqrt(n) * v;
  }
  theta[2 * n + 2] = std::log(0.1);
  return theta;
}

Gplvm Train(const GplvmProblem& problem, Progress& progress) {
  const int n = problem.data.rows, columns = problem.data.columns;
  const Matrix data = Eigen::Map<const Matrix>(problem.data.values.data(), columns, n);
  const Matrix gram = data.transpose() * data;
  Vector theta = PrincipalStart(gram), gradient, next_gradient;
  if (const auto& start = problem.start) {
    for (int i = 0; i < n; ++i) theta[i] = start->latent[i].x, theta[n + i] = start->latent[i].y;
    theta.tail(3) << std::log(start->alpha), std::log(start->beta), std::log(start->noise);
  }
  Matrix whitening;
  double value = Objective(gram, columns, theta, gradient, whitening);
  std::deque<std::pair<Vector, Vector>> history;
  Gplvm model;
  for (int iteration = 0; iteration < 300 && gram.trace() > 0; ++iteration) {
    progress.ThrowIfCancelled();
    Vector step = -gradient;
    std::vector<double> shares;
    for (const auto& [s, y] : history) {
      shares.push_back(s.dot(step) / s.dot(y));
      step -= shares.back() * y;
    }
    step *= history.empty()
                ? 1 / gradient.norm()
                : history[0].first.dot(history[0].second) / history[0].second.squaredNorm();
    for (int i = static_cast<int>(history.size()) - 1; i >= 0; --i) {
      const auto& [s, y] = history[i];
      step += (shares[i] - y.dot(step) / s.dot(y)) * s;
    }
    double next = INFINITY;
    for (int trial = 0; trial < 30; ++trial, step *= 0.4) {
      next = Objective(gram, columns, theta + step, next_gradient, whitening);
      ++model.evaluations;
      if (next <= value + 1e-4 * gradient.dot(step)) break;
    }
    if (!(next < value)) break;
    if (step.dot(next_gradient - gradient) > 0) {
      history.emplace_front(step, next_gradient - gradient);
    }
    if (history.size() > 10) history.pop_back();
    theta += step;
    gradient = next_gradient;
    if (std::exchange(value, next) - next < 1e-6 * data.size()) break;
  }
  model.objective =
      Objective(gram, columns, theta, gradient, whitening) / std::max<int>(data.size(), 1);
  model.parameters = {{},
                      std::exp(theta[2 * n]),
                      std::exp(theta[2 * n + 1]),
                      kNoiseFloor + std::exp(theta[2 * n + 2])};
  for (int i = 0; i < n; ++i) model.parameters.latent.push_back({theta[i], theta[n + i]});
  const Matrix transposed = whitening.transpose(), basis = data * transposed;
  model.posterior = {model.parameters.latent,
                     {transposed.data(), transposed.data() + transposed.size()},
                     {basis.data(), basis.data() + basis.size()}};
  return model;
}

}  // namespace

std::vector<Gplvm> TrainGplvms(std::span<const GplvmProblem> problems, DeviceChoice,
                               Progress& progress) {
  std::vector<Gplvm> models;
  for (const GplvmProblem& problem : problems) models.push_back(Train(problem, progress));
  return models;
}

}  // namespace rotofold
