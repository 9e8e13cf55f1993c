#include "compute/algebra.h"

#include <cmath>
#include <random>

#include "compute/matrix.h"
#include "support/back_ends.h"

namespace rotofold {
namespace {

using AlgebraTest = BackEndTest;

std::vector<double> RandomValues(int count, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<double> values(count);
  for (double& value : values) value = std::uniform_real_distribution<double>(-1, 1)(random);
  return values;
}

// A matrix on the host and on a device, stored by rows or by columns.
struct Operand {
  Operand(Device& device, int rows, int columns, bool by_columns, int triangle)
      : values(RandomValues(rows * columns, rows + 7 * columns + triangle)),
        host{values.data(),         rows,         columns,     by_columns ? 1 : columns,
             by_columns ? rows : 1, triangle < 0, triangle > 0} {
    for (int i = 0; i < rows; ++i) {
      for (int j = 0; j < columns; ++j) {
        if (triangle * (j - i) < 0) *host.At(i, j) = 0;
      }
    }
    buffer = Buffer<double>(device, values);
    view = host;
    view.data = buffer.data();
  }
  std::vector<double> values;
  MatrixView host, view;
  Buffer<double> buffer;
};

TEST_P(AlgebraTest, ProductsAgreeWithPlainSums) {
  for (const auto [rows, depth, columns] :
       {std::array{1, 1, 1}, {7, 1, 33}, {5, 9, 1}, {300, 141, 133}}) {
    for (int form = 0; form < 9; ++form) {
      const Operand left(device(), rows, depth, form & 1, form % 3 - 1);
      const Operand right(device(), depth, columns, form & 2, form / 3 - 1);
      const Operand result(device(), rows, columns, false, 0);
      device().algebra().Multiply({result.view, left.view, right.view, -2, 0.5});
      const std::vector<double> actual = result.buffer.Download();
      for (int i = 0; i < rows * columns; i += 1 + rows * columns / 500) {
        double sum = 0;
        for (int k = 0; k < depth; ++k)
          sum += *left.host.At(i / columns, k) * *right.host.At(k, i % columns);
        ASSERT_NEAR(actual[i], 0.5 * result.values[i] - 2 * sum, 1e-12)
            << rows << " rows, form " << form;
      }
    }
  }
}

TEST_P(AlgebraTest, TheInverseFactorWhitens) {
  const int largest = device().name().starts_with("CPU") ? 300 : 2500;
  for (const int n : {1, 5, 32, 33, 100, largest}) {
    const DeviceMatrix root(device(), n, n, RandomValues(n * n, n));
    DeviceMatrix matrix(device()), inverse(device()), half(device()), identity(device());
    matrix.SetIdentity(n, 0.5);
    matrix.AddOuterProduct(root.view());
    inverse.SetCopy(matrix.view());
    const std::optional<double> log_determinant = device().algebra().InvertCholesky(inverse.view());
    ASSERT_TRUE(log_determinant);
    matrix.Mirror();
    identity.SetProduct(half.SetProduct(inverse.view(), matrix.view()),
                        inverse.view().Transposed());
    const std::vector<double> factor = inverse.Download(), product = identity.Download();
    double expected_log = 0, worst = 0;
    for (int i = 0; i < n; ++i) {
      expected_log -= 2 * std::log(factor[i * n + i]);
      for (int j = 0; j < n; ++j) {
        worst += std::abs(product[i * n + j] - (i == j)) + (j > i && factor[i * n + j] != 0);
      }
    }
    EXPECT_LT(worst, 1e-12 * n * n) << n;
    EXPECT_NEAR(*log_determinant, expected_log, 1e-10 * n);
    EXPECT_NEAR(identity.SquaredNorm(), n, 1e-9 * n);
  }
}

TEST_P(AlgebraTest, AFailedFactorisationIsAResult) {
  DeviceMatrix matrix(device());
  for (const double diagonal : {0.0, -1.0, double{NAN}}) {
    EXPECT_FALSE(device().algebra().InvertCholesky(matrix.SetIdentity(40, diagonal))) << diagonal;
  }
}

ROTOFOLD_TEST_ON_BACK_ENDS(AlgebraTest);

}  // namespace
}  // namespace rotofold
