#include "kernels/host/dense.h"

#include "kernels/runtime/kernel.h"

namespace rotofold {
namespace {

// A patch of the result stays in registers, and a panel of the right factor in the first cache.
constexpr int kPatchRows = 6;
constexpr int kPatchVectors = kDoubleLanes == 8 ? 4 : 2;
constexpr int kPatchColumns = kPatchVectors * kDoubleLanes;
constexpr int kPanelDepth = 128;

struct Span {
  int begin, end;
};

// Copies rows `depth` of `width` columns, and pads them with zeros.
KERNEL_FN void PackPanel(const MatrixView& from, Span depth, int column, int width, double* panel) {
  for (int i = depth.begin; i < depth.end; ++i, panel += kPatchColumns) {
    const double* row = from.At(i, column);
    if (from.column_stride == 1) {
      KERNEL_UNROLL for (int j = 0; j < kPatchColumns; j += kDoubleLanes)
          Store(Load(row + j, width - j), panel + j);
    } else {
      KERNEL_UNROLL for (int j = 0; j < width; ++j) panel[j] = row[j * from.column_stride];
      for (int j = width; j < kPatchColumns; ++j) panel[j] = 0;
    }
  }
}

KERNEL_FN void AddPatch(const Product& p, Span rows, Span columns, Span depth, const double* panel,
                        double keep) {
  Double sums[kPatchRows][kPatchVectors];
  const double* left[kPatchRows];
  KERNEL_UNROLL for (int r = 0; r < kPatchRows; ++r) {
    left[r] = p.left.At(Min(rows.begin + r, rows.end - 1), 0);
    KERNEL_UNROLL for (int v = 0; v < kPatchVectors; ++v) sums[r][v] = 0;
  }
  for (int i = depth.begin; i < depth.end; ++i, panel += kPatchColumns) {
    KERNEL_UNROLL for (int r = 0; r < kPatchRows; ++r) {
      const Double factor = left[r][i * p.left.column_stride];
      KERNEL_UNROLL for (int v = 0; v < kPatchVectors; ++v) sums[r][v] +=
          factor * Load(panel + v * kDoubleLanes);
    }
  }
  KERNEL_UNROLL for (int r = 0; r < kPatchRows; ++r) {
    if (rows.begin + r >= rows.end) break;
    KERNEL_UNROLL for (int v = 0; v < kPatchVectors; ++v) {
      const int column = columns.begin + v * kDoubleLanes;
      double* result = p.result.data + (rows.begin + r) * p.result.row_stride + column;
      Double value = p.scale * sums[r][v];
      if (keep != 0) value += keep * Load(result, columns.end - column);
      Store(value, result, columns.end - column);
    }
  }
}

}  // namespace

KERNEL_FN void Run(const ProductKernel& k, const Block& block) {
  const Product& p = k.product;
  const int top = block.index() / k.tiles_across * k.tile_height;
  const int left = block.index() % k.tiles_across * k.tile_width;
  const int right = Min(left + k.tile_width, p.result.columns);
  alignas(64) double panel[kPanelDepth * kPatchColumns];
  for (int level = 0; level < Max(p.left.columns, 1); level += kPanelDepth) {
    for (int x = left; x < right; x += kPatchColumns) {
      const Span columns = {x, Min(x + kPatchColumns, right)};
      const int bottom = Min(top + k.tile_height, p.upper_only ? columns.end : p.result.rows);
      Span packed = {level, Min(level + kPanelDepth, p.left.columns)};
      if (p.right.lower_triangular) packed.begin = Max(packed.begin, x);
      if (p.right.upper_triangular) packed.end = Min(packed.end, columns.end);
      if (p.left.lower_triangular) packed.end = Min(packed.end, bottom);
      if (p.left.upper_triangular) packed.begin = Max(packed.begin, top);
      if (top < bottom) PackPanel(p.right, packed, x, columns.end - x, panel);
      for (int y = top; y < bottom; y += kPatchRows) {
        const Span rows = {y, Min(y + kPatchRows, bottom)};
        Span depth = packed;
        if (p.left.lower_triangular) depth.end = Min(depth.end, rows.end);
        if (p.left.upper_triangular) depth.begin = Max(depth.begin, y);
        if (level > 0 && depth.begin >= depth.end) continue;
        const int skipped = Min(depth.begin - packed.begin, kPanelDepth);
        AddPatch(p, rows, columns, depth, panel + skipped * kPatchColumns, level > 0 ? 1 : p.keep);
      }
    }
  }
}
ROTOFOLD_BLOCK_KERNEL(ProductKernel);

// Gaussian elimination. Left of the diagonal a row collects the inverse factor, while from the
// diagonal on it holds the Schur complement.
KERNEL_FN void Run(const InvertCholeskyKernel& k, const Block&) {
  constexpr int kSize = InvertCholeskyKernel::kMaxSize, kVectors = kSize / kDoubleLanes;
  const int n = k.matrix.rows;
  alignas(64) double rows[kSize][kSize];
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < kSize; j += kDoubleLanes) {
      Store(Select(Iota<double>(j) >= i, Load(k.matrix.At(i, j), n - j), 0.0), &rows[i][j]);
    }
  }
  double log_determinant = 0, pivots = 1;
  for (int p = 0; p < n; ++p) {
    const double pivot = rows[p][p], shrink = 1 / pivot, root = Sqrt(shrink);
    pivots *= Max(pivot, 0.0);
    if (p % 8 == 7 || p == n - 1) log_determinant += Log(pivots), pivots = 1;
    Double pivot_row[kVectors];
    KERNEL_UNROLL for (int v = 0; v < kVectors; ++v) {
      const int j = v * kDoubleLanes;
      pivot_row[v] = Select(Iota<double>(j) == p, 1.0, Load(&rows[p][j]));
      Store(Select(Iota<double>(j) <= p, root * pivot_row[v], 0.0), k.matrix.At(p, j), n - j);
    }
    for (int i = p + 1; i < n; ++i) {
      const Double factor = shrink * rows[p][i];
      KERNEL_UNROLL for (int v = 0; v < kVectors; ++v) {
        const int j = v * kDoubleLanes;
        const Double old = Select(Iota<double>(j) == p, 0.0, Load(&rows[i][j]));
        Store(old - factor * pivot_row[v], &rows[i][j]);
      }
    }
  }
  *k.log_determinant = log_determinant;
}
ROTOFOLD_BLOCK_KERNEL(InvertCholeskyKernel);

}  // namespace rotofold
