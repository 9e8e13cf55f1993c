#include "reference.h"

#include <numeric>

namespace rotofold {
namespace {

double Inner(const double* a, const double* b, int count) {
  return std::inner_product(a, a + count, b, 0.0);
}

}  // namespace

ReferenceGplvm::ReferenceGplvm(const GplvmData& data, GplvmParameters parameters)
    : parameters_(std::move(parameters)), n_(data.rows), factor_(data.rows * data.rows) {
  for (int i = 0; i < n_; ++i) {
    double* row = &factor_[i * n_];
    for (int j = 0; j <= i; ++j) {
      const double rest =
          Kernel(parameters_.latent[i], parameters_.latent[j]) - Inner(row, &factor_[j * n_], j);
      row[j] = j < i ? rest / factor_[j * n_ + j] : std::sqrt(rest + parameters_.noise);
    }
    likelihood_ += data.columns * std::log(row[i]);
  }
  for (int d = 0; d < data.columns; ++d) {
    std::vector<double>& column = columns_.emplace_back(n_);
    for (int i = 0; i < n_; ++i) column[i] = data.values[i * data.columns + d];
    Solve(column.data());
    likelihood_ += Inner(column.data(), column.data(), n_) / 2;
  }
}

double ReferenceGplvm::Objective() const {
  double prior = std::pow(std::log(parameters_.alpha), 2) + std::pow(std::log(parameters_.beta), 2);
  for (const Vec2 point : parameters_.latent) prior += SquaredLength(point);
  return likelihood_ + prior / 2;
}

std::vector<double> ReferenceGplvm::Mean(Vec2 latent) const {
  const std::vector<double> k = Whitened(latent);
  std::vector<double> mean(columns_.size());
  for (size_t d = 0; d < mean.size(); ++d) mean[d] = Inner(k.data(), columns_[d].data(), n_);
  return mean;
}

double ReferenceGplvm::Variance(Vec2 latent) const {
  const std::vector<double> k = Whitened(latent);
  return parameters_.alpha - Inner(k.data(), k.data(), n_);
}

double ReferenceGplvm::Kernel(Vec2 a, Vec2 b) const {
  return parameters_.alpha * std::exp(-parameters_.beta * SquaredLength(a - b) / 2);
}

std::vector<double> ReferenceGplvm::Whitened(Vec2 latent) const {
  std::vector<double> k(n_);
  for (int i = 0; i < n_; ++i) k[i] = Kernel(latent, parameters_.latent[i]);
  Solve(k.data());
  return k;
}

void ReferenceGplvm::Solve(double* column) const {
  for (int i = 0; i < n_; ++i) {
    column[i] = (column[i] - Inner(&factor_[i * n_], column, i)) / factor_[i * n_ + i];
  }
}

}  // namespace rotofold
