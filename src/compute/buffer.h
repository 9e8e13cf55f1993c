#pragma once

#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "compute/device.h"

namespace rotofold {

// An array in a device's memory. Only that device's kernels may follow data().
template <typename T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  // The elements have no first value.
  Buffer(Device& device, std::size_t size)
      : memory_(static_cast<T*>(device.Allocate(size * sizeof(T))), {&device}), size_(size) {}
  Buffer(Device& device, std::span<const T> values) : Buffer(device, values.size()) {
    Upload(values);
  }

  T* data() const { return memory_.get(); }
  std::size_t size() const { return size_; }

  void Upload(std::span<const T> values, std::size_t offset = 0) {
    if (!values.empty()) device().CopyToDevice(data() + offset, values.data(), values.size_bytes());
  }
  void Download(std::span<T> values, std::size_t offset = 0) const {
    if (!values.empty()) device().CopyToHost(values.data(), data() + offset, values.size_bytes());
  }
  std::vector<T> Download() const {
    std::vector<T> values(size_);
    Download(values);
    return values;
  }

 private:
  struct Release {
    Device* device;
    void operator()(T* memory) const { device->Free(memory); }
  };
  Device& device() const { return *memory_.get_deleter().device; }

  std::unique_ptr<T, Release> memory_;
  std::size_t size_ = 0;
};

// Host values for kernels to read: a copy on a GPU, and the values themselves on the CPU.
template <typename T>
class DeviceInput {
 public:
  DeviceInput(Device& device, std::span<const T> values)
      : copy_(device.is_host() ? Buffer<T>() : Buffer<T>(device, values)),
        data_(device.is_host() ? values.data() : copy_.data()) {}

  const T* data() const { return data_; }

 private:
  Buffer<T> copy_;
  const T* data_;
};

// Host values for kernels to write in full. They are there once Fetch has returned.
template <typename T>
class DeviceOutput {
 public:
  DeviceOutput(Device& device, std::span<T> values)
      : values_(values), copy_(device.is_host() ? Buffer<T>() : Buffer<T>(device, values.size())) {}

  T* data() const { return copy_.size() > 0 ? copy_.data() : values_.data(); }
  void Fetch() const { copy_.Download(values_.first(copy_.size())); }

 private:
  std::span<T> values_;
  Buffer<T> copy_;
};

}  // namespace rotofold
