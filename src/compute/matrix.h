#pragma once

#include <span>
#include <vector>

#include "compute/buffer.h"
#include "kernels/matrix_view.h"

namespace rotofold {

// A matrix of doubles in a device's memory, stored row by row.
class DeviceMatrix {
 public:
  explicit DeviceMatrix(Device& device) : device_(&device) {}
  DeviceMatrix(Device& device, int rows, int columns, std::span<const double> values);

  // Leaves the elements without values. Memory is kept and reused.
  const MatrixView& Resize(int rows, int columns);
  const MatrixView& SetIdentity(int size, double diagonal);
  const MatrixView& SetCopy(const MatrixView& from);
  const MatrixView& SetProduct(const MatrixView& left, const MatrixView& right, double scale = 1);
  // Adds scale * factor * factor' to the upper triangle, and spoils the lower.
  void AddOuterProduct(const MatrixView& factor, double scale = 1);
  // Copies the upper triangle onto the lower.
  void Mirror();

  const MatrixView& view() const { return view_; }
  std::vector<double> ColumnSquares() const;
  double SquaredNorm() const;
  std::vector<double> Download() const;

 private:
  Device* device_;
  Buffer<double> buffer_;
  MatrixView view_;
};

// How a kernel that sums down columns splits the rows, so that a GPU has enough to do.
struct Bands {
  explicit Bands(int rows);
  // Adds up `count` runs of sums.
  std::vector<double> Total(const Buffer<double>& sums) const;

  int height, count;
};

}  // namespace rotofold
