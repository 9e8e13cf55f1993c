#include "kernels/generate.h"

#include "kernels/gaussian.h"

namespace rotofold {
namespace {

// Calls body(row, column) over a table, the columns `step` apart, shared out among the workers.
template <typename Body>
KERNEL_FN void EachCell(const Block& block, int rows, int columns, int step, const Body& body) {
  const int across = (columns + step - 1) / step;
  const int down = block.workers() / across, along = block.workers() % across;
  for (int row = block.worker() / across, column = block.worker() % across; row < rows;) {
    body(row, column * step);
    column += along;
    row += column < across ? down : down + 1;
    if (column >= across) column -= across;
  }
}

// Fills shared memory with k(centre, point): a row for each centre, after two rows of coordinates.
template <typename Latent>
KERNEL_FN double* RunCovariance(const Block& block, const PosteriorEntry& entry,
                                const double* centers, int length, const Latent& latent) {
  auto* x = block.shared<double>();
  double* y = x + length;
  double* covariance = y + length;
  for (int i = block.worker(); i < length; i += block.workers()) {
    const Vec2 point = entry.root_beta * latent(i);
    x[i] = point.x;
    y[i] = point.y;
  }
  block.Sync();
  EachCell(block, entry.rank, length, kDoubleLanes, [&](int j, int i) {
    const Double k = Gaussian(Load(x + i) - centers[2 * j], Load(y + i) - centers[2 * j + 1]);
    Store(entry.alpha * k, covariance + j * length + i);
  });
  block.Sync();
  return covariance;
}

// Rows of the whitening that are multiplied together, to share each load.
constexpr int kFeatureRows = 8;

// Calls use(feature, lanes) for kFeatureRows features from `first`, for the points at `covariance`.
template <typename Use>
KERNEL_FN void Whiten(const double* whitening, int rank, int first, const double* covariance,
                      int length, const Use& use) {
  Double sums[kFeatureRows];
  const double* rows[kFeatureRows];
  KERNEL_UNROLL for (int r = 0; r < kFeatureRows; ++r) {
    const std::ptrdiff_t row = Min(first + r, rank - 1);
    rows[r] = whitening + row * (row + 1) / 2;
    sums[r] = 0;
  }
  for (int j = 0; j < first; ++j) {
    const Double k = Load(covariance + j * length);
    KERNEL_UNROLL for (int r = 0; r < kFeatureRows; ++r) sums[r] += rows[r][j] * k;
  }
  KERNEL_UNROLL for (int r = 0; r < kFeatureRows; ++r) {
    if (first + r >= rank) break;
    for (int j = first; j <= first + r; ++j) sums[r] += rows[r][j] * Load(covariance + j * length);
    use(first + r, sums[r]);
  }
}

}  // namespace

KERNEL_FN void Run(const GenerateSplinesKernel& k, const Block& block) {
  const SplineRun run = k.runs[block.index()];
  const PosteriorEntry entry = k.pool.entries[run.posterior];
  const int length = k.run_length, rank = entry.rank, controls = entry.controls;
  const SplinePlacement* placements = k.placements + run.first_placement;
  const double* centers = k.pool.doubles + entry.centers;
  double* covariance = RunCovariance(block, entry, centers, length, [&](int i) {
    return placements[Min(i, run.count - 1)].latent;
  });

  auto* features = reinterpret_cast<float*>(covariance + rank * length);
  EachCell(
      block, (rank + kFeatureRows - 1) / kFeatureRows, length, kDoubleLanes, [&](int group, int i) {
        Whiten(centers + 2 * rank, rank, group * kFeatureRows, covariance + i, length,
               [&](int j, Double feature) { StoreAsFloat(feature, features + j * length + i); });
      });
  block.Sync();

  // As many splines at once as there are registers for.
  constexpr int kSplines = kLanes == 8 ? 4 : 8;
  const float* mean = k.pool.floats + entry.mean;
  EachCell(block, (run.count + kSplines - 1) / kSplines, controls, kLanes, [&](int group, int c) {
    const int first = group * kSplines, count = controls - c;
    Float x[kSplines], y[kSplines];
    KERNEL_UNROLL for (int s = 0; s < kSplines; ++s) x[s] = y[s] = 0.0f;
    const float* basis = mean + c;
    for (int j = 0; j < rank; ++j) {
      basis += 2 * controls;
      const Float basis_x = Load(basis, count), basis_y = Load(basis + controls, count);
      KERNEL_UNROLL for (int s = 0; s < kSplines; ++s) {
        const Float feature = features[j * length + first + s];
        x[s] += feature * basis_x;
        y[s] += feature * basis_y;
      }
    }
    const Float mean_x = Load(mean + c, count), mean_y = Load(mean + controls + c, count);
    KERNEL_UNROLL for (int s = 0; s < kSplines; ++s) {
      if (first + s >= run.count) break;
      const SplinePlacement& place = placements[first + s];
      const Float a = place.axis_x, b = place.axis_y;
      const Float u = mean_x + x[s], v = mean_y + y[s];
      StorePairs(a * u + (place.x - b * v), b * u + (place.y + a * v),
                 k.output + run.first_output + 2 * ((first + s) * controls + c), count);
    }
  });
}
ROTOFOLD_BLOCK_KERNEL(GenerateSplinesKernel);

KERNEL_FN void Run(const VarianceMapKernel& k, const Block& block) {
  const PosteriorEntry entry = k.pool.entries[0];
  const int length = k.run_length, rank = entry.rank, first = block.index() * length;
  const double* centers = k.pool.doubles + entry.centers;
  const double* covariance = RunCovariance(block, entry, centers, length, [&](int i) {
    const int column = (first + i) % k.size.width, row = (first + i) / k.size.width;
    return k.origin + Vec2{column * k.step.x, row * k.step.y};
  });

  auto* variance = block.shared<float>();  // Over the coordinates, which are done with.
  EachCell(block, 1, length, kDoubleLanes, [&](int, int i) {
    Double left = entry.alpha;
    for (int j = 0; j < rank; j += kFeatureRows) {
      Whiten(centers + 2 * rank, rank, j, covariance + i, length,
             [&](int, Double feature) { left -= feature * feature; });
    }
    StoreAsFloat(Max(left, 0.0), variance + i);
  });
  block.Sync();
  const int count = Min(length, k.size.width * k.size.height - first);
  EachCell(block, 1, count, 1, [&](int, int i) { k.output[first + i] = variance[i]; });
}
ROTOFOLD_BLOCK_KERNEL(VarianceMapKernel);

}  // namespace rotofold
