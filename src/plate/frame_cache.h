#pragma once

#include <cstdint>
#include <future>
#include <map>
#include <memory>
#include <mutex>

#include "plate/plate.h"

namespace rotofold {

// Whole frames of a plate, within a memory limit: the one used longest ago is dropped first. Safe
// from any thread, and a frame that several threads ask for at once is read once.
class FrameCache {
 public:
  FrameCache(std::shared_ptr<const Plate> plate, std::size_t max_bytes,
             Encoding encoding = Encoding::kMonitor);

  // Reads the frame unless it is held. A failure is not remembered.
  std::shared_ptr<const Image> Get(int frame);
  // How many frames fit in the limit; at least one.
  int capacity() const { return capacity_; }

 private:
  struct Entry {
    std::shared_ptr<const Image> image;
    std::uint64_t last_use = 0;
  };

  std::shared_ptr<const Plate> plate_;
  Encoding encoding_;
  int capacity_;
  mutable std::mutex mutex_;
  std::map<int, Entry> held_;
  std::map<int, std::shared_future<std::shared_ptr<const Image>>> reading_;
  std::uint64_t clock_ = 0;
};

}  // namespace rotofold
