#include "plate/frame_cache.h"

namespace rotofold {
namespace {

int FramesThatFit(const PlateInfo& info, std::size_t max_bytes) {
  const std::size_t frame_bytes = 3 * sizeof(float) * info.size.width * info.size.height;
  return static_cast<int>(std::clamp<std::size_t>(max_bytes / frame_bytes, 1, info.frames.size()));
}

}  // namespace

FrameCache::FrameCache(std::shared_ptr<const Plate> plate, std::size_t max_bytes, Encoding encoding)
    : plate_(std::move(plate)),
      encoding_(encoding),
      capacity_(FramesThatFit(plate_->info(), max_bytes)) {}

std::shared_ptr<const Image> FrameCache::Get(int frame) {
  std::unique_lock lock(mutex_);
  if (const auto found = held_.find(frame); found != held_.end()) {
    found->second.last_use = ++clock_;
    return found->second.image;
  }
  const auto [reading, mine] = reading_.try_emplace(frame);
  if (mine) {
    reading->second = std::async(std::launch::deferred, [this, frame] {
      return std::make_shared<const Image>(plate_->Read(frame, encoding_));
    });
  }
  const auto result = reading->second;
  lock.unlock();
  result.wait();
  if (!mine) return result.get();

  lock.lock();
  reading_.erase(frame);
  held_.emplace(frame, Entry{result.get(), ++clock_});
  if (std::ssize(held_) > capacity_) {
    held_.erase(std::ranges::min_element(held_, {}, [](auto& e) { return e.second.last_use; }));
  }
  return result.get();
}

}  // namespace rotofold
