#include <algorithm>
#include <cmath>
#include <mutex>

#include <cublas_v2.h>
#include <cusolverDn.h>

#include "compute/algebra.h"
#include "compute/buffer.h"
#include "compute/cuda/module.h"
#include "kernels/matrix.h"

namespace rotofold {
namespace {

void Check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw DeviceError("cuBLAS failed: {}", cublasGetStatusString(status));
}

void Check(cusolverStatus_t status) {
  if (status != CUSOLVER_STATUS_SUCCESS) {
    throw DeviceError("cuSOLVER failed with status {}", static_cast<int>(status));
  }
}

// The libraries store columns, so to them each matrix here is its own transpose.
struct Operand {
  explicit Operand(const MatrixView& view) {
    const bool by_rows = view.column_stride == 1 && view.row_stride >= view.columns;
    operation = by_rows ? CUBLAS_OP_N : CUBLAS_OP_T;
    stride = std::max<int>(by_rows ? view.row_stride : view.column_stride, 1);
  }
  cublasOperation_t operation;
  int stride;
};

class CudaAlgebra : public Algebra {
 public:
  explicit CudaAlgebra(Device& device) : device_(device) {
    Check(cublasCreate(&blas_));
    Check(cusolverDnCreate(&solver_));
  }

  void Multiply(const Product& p) override {
    // Below this size, the kernels for a full product are quicker than those for half of one.
    constexpr int kWorthHalving = 1024;
    const Operand left(p.left), right(p.right);
    const std::scoped_lock lock(mutex_);
    if (p.upper_only && p.left.data == p.right.data && p.result.rows >= kWorthHalving) {
      Check(cublasDsyrk(blas_, CUBLAS_FILL_MODE_LOWER, right.operation, p.result.rows,
                        p.left.columns, &p.scale, p.right.data, right.stride, &p.keep,
                        p.result.data, p.result.row_stride));
      return;
    }
    Check(cublasDgemm(blas_, right.operation, left.operation, p.result.columns, p.result.rows,
                      p.left.columns, &p.scale, p.right.data, right.stride, p.left.data,
                      left.stride, &p.keep, p.result.data, p.result.row_stride));
  }

  std::optional<double> InvertCholesky(const MatrixView& matrix) override {
    const int n = matrix.rows, stride = matrix.row_stride;
    const double one = 1, zero = 0;
    const std::scoped_lock lock(mutex_);
    int work_size = 0;
    Check(cusolverDnDpotrf_bufferSize(solver_, CUBLAS_FILL_MODE_LOWER, n, matrix.data, stride,
                                      &work_size));
    const Buffer<double> work(device_, work_size), diagonal(device_, n);
    const Buffer<double> inverse(device_, static_cast<std::size_t>(n) * n);
    const Buffer<int> failed(device_, 1);
    Check(cusolverDnDpotrf(solver_, CUBLAS_FILL_MODE_LOWER, n, matrix.data, stride, work.data(),
                           work_size, failed.data()));
    Check(cublasDcopy(blas_, n, matrix.data, stride + 1, diagonal.data(), 1));
    device_.Launch(IdentityKernel{{inverse.data(), n, n, n}, 1}, Grid{n, n});
    // The inverse's columns are zero above the diagonal, so a strip needs only the rest of L.
    const int strip = std::max(n / 4 + 1, 1024);
    for (std::ptrdiff_t first = 0; first < n; first += strip) {
      Check(cublasDtrsm(blas_, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N,
                        CUBLAS_DIAG_NON_UNIT, n - first, std::min<int>(strip, n - first), &one,
                        matrix.At(first, first), stride, inverse.data() + first * (n + 1), n));
    }
    Check(cublasDgeam(blas_, CUBLAS_OP_T, CUBLAS_OP_T, n, n, &one, inverse.data(), n, &zero,
                      inverse.data(), n, matrix.data, stride));
    double log_determinant = 0;
    for (const double root : diagonal.Download()) log_determinant += 2 * std::log(root);
    if (failed.Download()[0] != 0 || !std::isfinite(log_determinant)) return std::nullopt;
    return log_determinant;
  }

 private:
  Device& device_;
  std::mutex mutex_;
  cublasHandle_t blas_ = nullptr;
  cusolverDnHandle_t solver_ = nullptr;
};

}  // namespace

Algebra* RotofoldOpenCudaAlgebra(Device& device) { return new CudaAlgebra(device); }

}  // namespace rotofold
