#include "manifold/likelihood.h"

#include <algorithm>
#include <numeric>

#include "compute/algebra.h"
#include "kernels/host/pivots.h"

namespace rotofold {
namespace {

// Beyond these, memory matters more than the last of the accuracy. The bound still holds.
constexpr int kMaxExactKeys = 8192;
constexpr int kMaxRank = 2048;
constexpr int kCheaplyExactKeys = 256;
// Relative to alpha: what keeps k(centres, centres) positive definite in double.
constexpr double kJitter = 1e-12;
// New centres are this much better than they need be, so that they last while the points move.
constexpr double kHeadroom = 30;
constexpr int kEvaluationsBetweenChoices = 25;

LatentPoints Split(const double* coordinates, size_t size) {
  return {coordinates, coordinates + size / 2};
}

double Mean(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / values.size();
}

// For one evaluation.
double ExactOperations(const DeviceData& data) {
  return 1.0 * data.keys * data.keys * (data.keys + 3 * data.factor.view().columns);
}
double LowRankOperations(const DeviceData& data, double rank) {
  return 4 * rank * (data.keys + rank) * (rank + data.factor.view().columns);
}

int BreakEvenRank(const DeviceData& data) {
  int rank = 1;
  while (LowRankOperations(data, rank) < ExactOperations(data)) ++rank;
  return rank;
}

}  // namespace

DeviceData::DeviceData(Device& device, const GplvmData& data)
    : device(device),
      keys(data.rows),
      columns(data.columns),
      values(device, keys, columns, data.values),
      factor(device),
      factor_transposed(device) {}

void DeviceData::Compress() {
  const MatrixView all = values.view();
  DeviceMatrix gram(device), whitening(device);
  if (keys < columns) {
    whitening.SetIdentity(keys, 10 * kJitter * columns);
    whitening.AddOuterProduct(all);
  }
  if (keys < columns && device.algebra().InvertCholesky(whitening.view())) {
    factor.SetProduct(gram.SetProduct(all, all.Transposed()),
                      whitening.view().AsLower().Transposed());
  } else {
    factor.SetCopy(all);
  }
  factor_transposed.SetCopy(factor.view().Transposed());
  squared_norm = factor.SquaredNorm();
}

GplvmLikelihood::GplvmLikelihood(const DeviceData& data, Factorisation method)
    : data_(data),
      device_(data.device),
      method_(method),
      exact_(method == Factorisation::kExact),
      points_(device_, 2 * data.keys),
      covariance_(device_),
      whitening_(device_),
      features_(device_),
      weights_(device_),
      inner_(device_),
      square_(device_),
      projected_(device_),
      solved_(device_) {}

void GplvmLikelihood::Covariance(const Buffer<double>& points, const Buffer<double>& centers,
                                 double alpha, double diagonal, DeviceMatrix& matrix) {
  const MatrixView view = matrix.Resize(centers.size() / 2, points.size() / 2);
  device_.Launch(CovarianceKernel{Split(points.data(), points.size()),
                                  Split(centers.data(), centers.size()), alpha, diagonal, view},
                 Grid{view.columns, view.rows});
}

// Pivoting is sequential, so it runs on the CPU, and on a sample of the points: an even spread, and
// those that the last centres served worst.
void GplvmLikelihood::ChooseCenters(LatentPoints points, double tolerance) {
  const int keys = data_.keys, spread = std::min<int>(keys, 512 + host_centers_.size());
  std::vector<int> sample(residuals_.size());
  std::iota(sample.begin(), sample.end(), 0);
  const auto worst = sample.begin() + std::min<int>(sample.size(), spread < keys ? spread : 0);
  std::ranges::nth_element(sample, worst, {}, [&](int i) { return -residuals_[i]; });
  sample.erase(worst, sample.end());
  for (std::int64_t i = 0; i < spread; ++i) sample.push_back(i * keys / spread);

  const int count = sample.size();
  const bool may_be_exact = method_ == Factorisation::kCheapest && keys <= kMaxExactKeys;
  const int limit = may_be_exact ? BreakEvenRank(data_) : kMaxRank;
  std::vector<double> coordinates(2 * count), residuals(count);
  for (int i = 0; i < count; ++i) {
    coordinates[i] = points.x[sample[i]];
    coordinates[count + i] = points.y[sample[i]];
  }
  DeviceMatrix factor(CpuDevice());
  std::vector<int> pivots(std::min(limit, count));
  int rank = 0;
  CpuDevice().Launch(
      PivotsKernel{Split(coordinates.data(), coordinates.size()), tolerance,
                   factor.Resize(pivots.size(), count), residuals.data(), pivots.data(), &rank},
      Blocks{1});
  evaluations_since_choice_ = 0;
  exact_ = may_be_exact && rank == limit;
  if (exact_) return;

  host_centers_.resize(2 * rank);
  for (int i = 0; i < rank; ++i) {
    host_centers_[i] = coordinates[pivots[i]];
    host_centers_[rank + i] = coordinates[count + pivots[i]];
  }
  centers_ = Buffer<double>(device_, host_centers_);
  double jitter = kJitter;
  do {
    Covariance(centers_, centers_, 1, jitter, whitening_);
    jitter *= 10;
  } while (!device_.algebra().InvertCholesky(whitening_.view()));
}

void GplvmLikelihood::Project(double alpha) {
  Covariance(points_, centers_, alpha, 0, covariance_);
  features_.SetProduct(whitening_.view().AsLower(), covariance_.view(), 1 / std::sqrt(alpha));
  residuals_ = features_.ColumnSquares();
  for (double& residual : residuals_) residual = 1 - residual / alpha;
}

void GplvmLikelihood::Prepare(LatentPoints points, double alpha, double noise) {
  constexpr int kMaxChoices = 4;
  points_.Upload({points.x, points_.size()});
  if (method_ == Factorisation::kExact) return;
  constexpr double kResolution = 10 * kHeadroom * kJitter;
  const double tolerance = std::clamp(2 * kLowRankTolerance * noise / alpha, kResolution, 1e-3);
  // With next to no noise the projection is at the limit of double, so avoid it where that is
  // cheap.
  if (tolerance == kResolution && method_ == Factorisation::kCheapest &&
      data_.keys <= kCheaplyExactKeys) {
    exact_ = true;
    return;
  }
  const bool recent = ++evaluations_since_choice_ < kEvaluationsBetweenChoices;
  if (exact_ && recent) return;
  if (!exact_ && centers_.size() > 0) {
    Project(alpha);
    // Centres that are far better than they need be are too many.
    const double residual = Mean(residuals_);
    if (residual <= tolerance && (recent || residual > tolerance / (10 * kHeadroom))) return;
  }
  for (int choice = 0; choice < kMaxChoices; ++choice) {
    ChooseCenters(points, tolerance / kHeadroom);
    if (exact_) return;
    Project(alpha);
    if (Mean(residuals_) <= tolerance || features_.view().rows == kMaxRank) return;
  }
}

std::optional<double> GplvmLikelihood::FactoriseExactly(double alpha, double noise) {
  Covariance(points_, points_, alpha, noise, whitening_);
  return device_.algebra().InvertCholesky(whitening_.view());
}

// With T the whitening and W = C^-1 Y = T' T Y, the weights are D T' T - W W'.
Likelihood GplvmLikelihood::Exact(double alpha, double noise) {
  const std::optional<double> log_determinant = FactoriseExactly(alpha, noise);
  if (!log_determinant) return {INFINITY};
  const double keys = data_.keys, columns = data_.columns;
  const MatrixView whitening = whitening_.view().AsLower();
  projected_.SetProduct(whitening, data_.factor.view());
  solved_.SetProduct(projected_.view().Transposed(), whitening);
  weights_.SetIdentity(data_.keys, 0);
  weights_.AddOuterProduct(whitening.Transposed(), columns);
  weights_.AddOuterProduct(solved_.view().Transposed(), -1);
  weights_.Mirror();
  Covariance(points_, points_, alpha, 0, covariance_);

  const double fit = projected_.SquaredNorm(), inverse_trace = whitening_.SquaredNorm();
  const double by_noise = 0.5 * (columns * inverse_trace - solved_.SquaredNorm());
  return {0.5 * (columns * *log_determinant + fit), 0.5 * (keys * columns - fit) - noise * by_noise,
          by_noise, inverse_trace};
}

// With A = F F' + sigma^2 I and M = A^-1 F Y, the derivative by F is
// (D A^-1 + (M M' - D I) / sigma^2) F - M Y' / sigma^2.
Likelihood GplvmLikelihood::LowRank(double alpha, double noise) {
  const MatrixView features = features_.view(), unwhiten = whitening_.view().AsLower().Transposed();
  const double keys = data_.keys, columns = data_.columns, rank = features.rows;
  const MatrixView inner = inner_.SetIdentity(features.rows, noise).AsLower();
  inner_.AddOuterProduct(features);
  const std::optional<double> log_determinant = device_.algebra().InvertCholesky(inner_.view());
  if (!log_determinant) return {INFINITY};
  projected_.SetProduct(inner, solved_.SetProduct(features, data_.factor.view()));
  solved_.SetProduct(inner.Transposed(), projected_.view());
  const double fit = (data_.squared_norm - projected_.SquaredNorm()) / noise;
  const double solved_norm = solved_.SquaredNorm(), inner_trace = inner_.SquaredNorm();

  square_.SetIdentity(features.rows, -columns / noise);
  square_.AddOuterProduct(inner.Transposed(), columns);
  square_.AddOuterProduct(solved_.view(), 1 / noise);
  square_.Mirror();
  const double shrink = 1 / std::sqrt(alpha);
  weights_.SetProduct(inner_.SetProduct(unwhiten, square_.view()), features, shrink);
  device_.algebra().Multiply({weights_.view(), projected_.SetProduct(unwhiten, solved_.view()),
                              data_.factor_transposed.view(), -shrink / noise, 1});

  const double missed = 0.5 * columns * keys * alpha * Mean(residuals_) / noise;
  const double inverse_trace = (keys - rank) / noise + inner_trace;
  return {0.5 * (columns * ((keys - rank) * std::log(noise) + *log_determinant) + fit) + missed,
          0.5 * (columns * (rank - noise * inner_trace) - solved_norm) + missed,
          0.5 * (columns * inverse_trace - (fit - solved_norm) / noise) - missed / noise,
          inverse_trace};
}

Likelihood GplvmLikelihood::operator()(LatentPoints points, double alpha, double noise,
                                       double* gradient) {
  if (!std::isfinite(Mean({points.x, points_.size()}) + alpha + 1 / alpha + noise))
    return {INFINITY};
  Prepare(points, alpha, noise);
  const Likelihood result = exact_ ? Exact(alpha, noise) : LowRank(alpha, noise);
  operations_ += exact_ ? ExactOperations(data_) : LowRankOperations(data_, centers_.size() / 2.0);
  if (!std::isfinite(result.value)) return {INFINITY};

  const Buffer<double>& centers = exact_ ? points_ : centers_;
  const Bands bands(weights_.view().rows);
  const Buffer<double> sums(device_, bands.count * points_.size());
  device_.Launch(CovarianceGradientKernel{Split(points_.data(), points_.size()),
                                          Split(centers.data(), centers.size()), covariance_.view(),
                                          weights_.view(), bands.height, sums.data()},
                 Grid{data_.keys, bands.count});
  std::ranges::copy(bands.Total(sums), gradient);
  return result;
}

GplvmPosterior GplvmLikelihood::Posterior(LatentPoints points, double alpha, double noise) {
  const auto require = [](std::optional<double> factorised) {
    if (!factorised) throw Error("the manifold's kernel matrix cannot be factorised");
  };
  Prepare(points, alpha, noise);
  GplvmPosterior posterior;
  const LatentPoints centers = exact_ ? points : Split(host_centers_.data(), host_centers_.size());
  const int rank = exact_ ? data_.keys : features_.view().rows;
  for (int i = 0; i < rank; ++i) posterior.centers.push_back({centers.x[i], centers.y[i]});
  if (exact_) {
    require(FactoriseExactly(alpha, noise));
    solved_.SetProduct(whitening_.view().AsLower(), data_.values.view());
    posterior.whitening = whitening_.Download();
  } else {
    // With G = F F', and U the inverse factor of I + sigma^2 G^-1, the features are U F and the
    // basis is U G^-1 F Y.
    const MatrixView inner = inner_.SetIdentity(rank, 1e-8 * noise).AsLower();
    inner_.AddOuterProduct(features_.view());
    require(device_.algebra().InvertCholesky(inner_.view()));
    const MatrixView outer = square_.SetIdentity(rank, 1).AsLower();
    square_.AddOuterProduct(inner.Transposed(), noise);
    require(device_.algebra().InvertCholesky(square_.view()));
    solved_.SetProduct(inner, projected_.SetProduct(features_.view(), data_.values.view()));
    solved_.SetProduct(outer, projected_.SetProduct(inner.Transposed(), solved_.view()));
    weights_.SetProduct(outer, whitening_.view().AsLower(), 1 / std::sqrt(alpha));
    posterior.whitening = weights_.Download();
  }
  posterior.basis = solved_.Download();
  return posterior;
}

}  // namespace rotofold
