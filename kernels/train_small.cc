#include "kernels/train_small.h"

#include "kernels/descender.h"
#include "kernels/gaussian.h"

namespace rotofold {
namespace {

// The exact likelihood, from the Gram matrix S = Y Y'. Rows are padded with zeros to whole lanes.
class SmallLikelihood {
 public:
  KERNEL_FN SmallLikelihood(const Block& block, const SmallDescent& descent, const double* gram,
                            double* memory)
      : block_(block),
        n_(descent.keys),
        columns_(descent.columns),
        stride_((n_ + kDoubleLanes - 1) / kDoubleLanes * kDoubleLanes),
        gram_(gram),
        memory_(memory) {}

  KERNEL_FN Likelihood operator()(LatentPoints points, double alpha, double noise,
                                  double* gradient) const {
    double* covariance = memory_;
    double* inverse = memory_ + n_ * stride_;
    double* spare = inverse + n_ * stride_;
    EachCell([&](int i, int j) {
      const Double dx = Load(points.x + j, n_ - j) - points.x[i];
      const Double dy = Load(points.y + j, n_ - j) - points.y[i];
      const Double k = Select(Iota<double>(j) < n_, alpha * Gaussian(dx, dy), 0.0);
      Store(k, covariance + i * stride_ + j);
      Store(k + Select(Iota<double>(j) == i, noise, 0.0), inverse + i * stride_ + j);
    });
    const double log_determinant = Invert(inverse, spare);

    Double fit = 0, inverse_trace = 0, weight_trace = 0, weighted = 0;
    EachProduct(gram_, n_, inverse, [&](int i, int j, Double entry) {
      Store(entry, spare + i * stride_ + j);
      fit += Select(Iota<double>(j) == i, entry, 0.0);
    });
    // Twice the derivative by C is D C^-1 - C^-1 S C^-1.
    EachProduct(inverse, stride_, spare, [&](int i, int j, Double entry) {
      const Double plain = Load(inverse + i * stride_ + j), weight = 1.0 * columns_ * plain - entry;
      const Double pull = weight * Load(covariance + i * stride_ + j);
      Store(pull, covariance + i * stride_ + j);
      inverse_trace += Select(Iota<double>(j) == i, plain, 0.0);
      weight_trace += Select(Iota<double>(j) == i, weight, 0.0);
      weighted += pull;
    });
    for (int j = block_.worker() * kDoubleLanes; j < n_; j += block_.workers() * kDoubleLanes) {
      const Double x = Load(points.x + j, n_ - j), y = Load(points.y + j, n_ - j);
      Double by_x = 0, by_y = 0;
      for (int i = 0; i < n_; ++i) {
        const Double pull = Load(covariance + i * stride_ + j);
        by_x += pull * (points.x[i] - x);
        by_y += pull * (points.y[i] - y);
      }
      Store(by_x, gradient + j, n_ - j);
      Store(by_y, gradient + n_ + j, n_ - j);
    }
    const double value = 0.5 * (columns_ * log_determinant + Total(fit));
    return {value > -INFINITY ? value : INFINITY, 0.5 * Total(weighted), 0.5 * Total(weight_trace),
            Total(inverse_trace)};
  }

 private:
  KERNEL_FN double Total(Double part) const { return block_.Sum(SumOfLanes(part)); }

  // Calls body(row, first column) for every `kRows` rows of lanes, then waits for the others.
  template <int kRows = 1, typename Body>
  KERNEL_FN void EachCell(const Body& body) const {
    // Workers stand side by side in as many ranks as they can fill.
    const int across = Min(block_.workers(), stride_), ranks = block_.workers() / across;
    const int rank = block_.worker() / across;
    for (int j = block_.worker() % across * kDoubleLanes; j < n_ && rank < ranks;
         j += across * kDoubleLanes) {
      for (int i = rank * kRows; i < n_; i += ranks * kRows) body(i, j);
    }
    block_.Sync();
  }

  // Calls use(row, first column, lanes) for left * right.
  template <typename Use>
  KERNEL_FN void EachProduct(const double* left, int left_stride, const double* right,
                             const Use& use) const {
    constexpr int kRows = kDoubleLanes > 1 ? 8 : 4;
    EachCell<kRows>([&](int i, int j) {
      Double sums[kRows];
      KERNEL_UNROLL for (Double& sum : sums) sum = 0;
      for (int p = 0; p < n_; ++p) {
        const Double factor = Load(right + p * stride_ + j);
        KERNEL_UNROLL for (int r = 0; r < kRows; ++r) {
          sums[r] += left[Min(i + r, n_ - 1) * left_stride + p] * factor;
        }
      }
      KERNEL_UNROLL for (int r = 0; r < kRows; ++r) {
        if (i + r < n_) use(i + r, j, sums[r]);
      }
    });
  }

  // Gauss-Jordan elimination, each step from one matrix into the other, so that it needs only one
  // barrier. Returns log|matrix|, which is not finite unless the matrix was positive definite.
  KERNEL_FN double Invert(double*& matrix, double*& spare) const {
    double determinant = 1;  // Forty pivots above the noise floor stay within range.
    for (int p = 0; p < n_; ++p) {
      const double* from = matrix;
      double* to = spare;
      const double pivot = from[p * stride_ + p], shrink = 1 / pivot;
      determinant *= Max(pivot, 0.0);
      EachCell<kRun>([&](int first, int j) {
        const auto on_pivot = Iota<double>(j) == p;
        const Double pivot_row = shrink * Select(on_pivot, 1.0, Load(from + p * stride_ + j));
        for (int i = first, end = Min(first + kRun, n_), stride = stride_; i < end; ++i) {
          const Double old = Select(on_pivot, 0.0, Load(from + i * stride + j));
          Store(old - from[i * stride + p] * pivot_row, to + i * stride + j);
        }
        if (first <= p && p < first + kRun) Store(pivot_row, to + p * stride_ + j);
      });
      spare = matrix;
      matrix = to;
    }
    return Log(determinant);
  }

  static constexpr int kRun = kDoubleLanes > 1 ? TrainSmallKernel::kMaxKeys : 4;

  const Block& block_;
  int n_, columns_, stride_;
  const double* gram_;
  double* memory_;
};

}  // namespace

KERNEL_FN void Run(const TrainSmallKernel& k, const Block& block) {
  SmallDescent& descent = k.descents[block.index()];
  auto* memory = block.shared<double>();
  SmallLikelihood likelihood(block, descent, k.grams + descent.gram,
                             memory + DescentWorkspace(descent.keys));
  Descender descender(block, likelihood, descent.keys, descent.columns, memory);
  const DescentResult result = descender.Minimize(k.parameters + descent.parameters, k.limits);
  block.Sync();
  if (block.worker() > 0) return;
  descent.result = result;
  for (int i = 0; k.gradients && i < ParameterCount(descent.keys); ++i) {
    k.gradients[descent.parameters + i] = descender.gradient()[i];
  }
}
ROTOFOLD_BLOCK_KERNEL(TrainSmallKernel);

}  // namespace rotofold
