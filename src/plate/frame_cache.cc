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
  if (auto image = FindLocked(frame)) return image;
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

std::shared_ptr<const Image> FrameCache::Find(int frame) {
  const std::scoped_lock lock(mutex_);
  return FindLocked(frame);
}

std::shared_ptr<const Image> FrameCache::FindLocked(int frame) {
  const auto found = held_.find(frame);
  if (found == held_.end()) return nullptr;
  found->second.last_use = ++clock_;
  return found->second.image;
}

std::vector<FrameRange> FrameCache::HeldFrames() const {
  const std::scoped_lock lock(mutex_);
  std::vector<FrameRange> runs;
  for (const auto& [frame, entry] : held_) {
    if (runs.empty() || runs.back().last + 1 != frame) runs.push_back({frame, frame});
    runs.back().last = frame;
  }
  return runs;
}

}  // namespace rotofold
