#pragma once

#include "compute/algebra.h"
#include "compute/device.h"

namespace rotofold {

// On the kernels in kernels/host/. Work is split by its size alone, so no bit of a result depends
// on the thread count.
class HostAlgebra : public Algebra {
 public:
  explicit HostAlgebra(Device& device) : device_(device) {}

  void Multiply(const Product& product) override;
  std::optional<double> InvertCholesky(const MatrixView& matrix) override;

 private:
  Device& device_;
};

}  // namespace rotofold
