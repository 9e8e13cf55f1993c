#include "compute/matrix.h"

#include <algorithm>
#include <numeric>

#include "compute/algebra.h"
#include "kernels/matrix.h"

namespace rotofold {

DeviceMatrix::DeviceMatrix(Device& device, int rows, int columns, std::span<const double> values)
    : device_(&device), buffer_(device, values), view_{buffer_.data(), rows, columns, columns} {}

const MatrixView& DeviceMatrix::Resize(int rows, int columns) {
  // Rows start on a cache line, and are an odd number of lines apart so that a column does not
  // fall into a few sets of the cache.
  constexpr int kLine = 8;
  const std::ptrdiff_t stride = ((columns + kLine - 1) / kLine | 1) * kLine;
  const std::size_t size = rows * stride;
  if (size > buffer_.size()) {
    buffer_ = {};
    buffer_ = Buffer<double>(*device_, size);
  }
  return view_ = {buffer_.data(), rows, columns, stride};
}

const MatrixView& DeviceMatrix::SetIdentity(int size, double diagonal) {
  device_->Launch(IdentityKernel{Resize(size, size), diagonal}, Grid{size, size});
  return view_;
}

const MatrixView& DeviceMatrix::SetCopy(const MatrixView& from) {
  device_->Launch(CopyKernel{Resize(from.rows, from.columns), from}, Grid{from.columns, from.rows});
  return view_;
}

const MatrixView& DeviceMatrix::SetProduct(const MatrixView& left, const MatrixView& right,
                                           double scale) {
  device_->algebra().Multiply({Resize(left.rows, right.columns), left, right, scale});
  return view_;
}

void DeviceMatrix::AddOuterProduct(const MatrixView& factor, double scale) {
  device_->algebra().Multiply({view_, factor, factor.Transposed(), scale, 1, true});
}

void DeviceMatrix::Mirror() {
  device_->Launch(MirrorKernel{view_}, Grid{view_.columns, view_.rows});
}

std::vector<double> DeviceMatrix::ColumnSquares() const {
  const Bands bands(view_.rows);
  const Buffer<double> sums(*device_, bands.count * view_.columns);
  device_->Launch(ColumnSquaresKernel{view_, bands.height, sums.data()},
                  Grid{view_.columns, bands.count});
  return bands.Total(sums);
}

double DeviceMatrix::SquaredNorm() const {
  const std::vector<double> sums = ColumnSquares();
  return std::reduce(sums.begin(), sums.end());
}

std::vector<double> DeviceMatrix::Download() const {
  std::vector<double> values(view_.rows * view_.row_stride);
  buffer_.Download(values);
  for (std::ptrdiff_t row = 1; row < view_.rows && view_.row_stride > view_.columns; ++row) {
    std::copy_n(&values[row * view_.row_stride], view_.columns, &values[row * view_.columns]);
  }
  values.resize(static_cast<std::size_t>(view_.rows) * view_.columns);
  return values;
}

Bands::Bands(int rows)
    : height(std::max(rows / 16 + 1, 128)), count(std::max((rows + height - 1) / height, 1)) {}

std::vector<double> Bands::Total(const Buffer<double>& sums) const {
  std::vector<double> total = sums.Download();
  const std::size_t size = total.size() / count;
  for (int band = 1; band < count; ++band) {
    for (std::size_t i = 0; i < size; ++i) total[i] += total[band * size + i];
  }
  total.resize(size);
  return total;
}

}  // namespace rotofold
