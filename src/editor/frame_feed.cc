#include "editor/frame_feed.h"

namespace rotofold {
namespace {

constexpr int kThumbnailWidth = 640;
constexpr size_t kSpareThumbnails = 32;
// A frame behind the playhead is worth as much as one this many times as far ahead.
constexpr int kAheadBias = 3;

// `steps` frames on from the playhead, round the loop.
int FrameAfter(const FrameFeed::Demand& demand, int steps) {
  const int size = demand.loop.size();
  const int from_first = demand.frame - demand.loop.first + (demand.backward ? -steps : steps);
  return demand.loop.first + (from_first % size + size) % size;
}

// The frames to hold, most wanted first.
std::vector<int> Wanted(const FrameFeed::Demand& demand, size_t capacity) {
  std::vector<int> frames = {demand.frame};
  const size_t count = std::min<size_t>(capacity, demand.loop.size());
  for (int ahead = 1; frames.size() < count; ++ahead) {
    frames.push_back(FrameAfter(demand, ahead));
    if (ahead % kAheadBias == 0 && frames.size() < count) {
      frames.push_back(FrameAfter(demand, -ahead / kAheadBias));
    }
  }
  return frames;
}

}  // namespace

FrameFeed::FrameFeed(std::shared_ptr<const Plate> plate, std::size_t max_bytes)
    : plate_(std::move(plate)), max_bytes_(max_bytes) {
  if (plate_) frame_bytes_ = size_t{4} * plate_->info().size.width * plate_->info().size.height;
}

bool FrameFeed::Poll(const Demand& demand) {
  if (!plate_) return false;
  const size_t thumbnails = thumbnails_.size();
  bool shows = false;
  try {
    shows = reader_.Poll() && (reading_ == demand.frame || thumbnails_.size() != thumbnails);
  } catch (...) {
    failed_.insert(reading_);
    throw;
  }
  if (!reader_.busy()) ReadNext(demand);
  return shows;
}

void FrameFeed::ReadNext(const Demand& demand) {
  const size_t capacity = std::max<size_t>(max_bytes_ / frame_bytes_, 2);
  const std::vector<int> wanted = Wanted(demand, capacity);
  const auto lacks = [&](int frame) { return !Ready(frame); };
  auto next = std::ranges::find_if(wanted, lacks);
  if (next != wanted.begin()) {
    const bool has_precise = precise_.second && precise_.first == demand.frame;
    if (demand.precise && !has_precise && !Failed(demand.frame)) return Read(demand.frame, true);
    if (!demand.precise) precise_ = {};
    if (const std::optional<int> frame = NextThumbnail(demand)) {
      // One that is to be held anyway is read first, so that it is decoded once.
      next = std::ranges::find(wanted, *frame);
      if (next == wanted.end() || !lacks(*frame)) return MakeThumbnail(*frame);
    }
  }
  if (next == wanted.end()) return;
  if (held_.size() >= capacity) {
    const std::set<int> keep(wanted.begin(), wanted.end());
    held_.erase(std::ranges::find_if(
        held_, [&](const auto& entry) { return !keep.contains(entry.first); }));
  }
  Read(*next, false);
}

std::optional<int> FrameFeed::NextThumbnail(const Demand& demand) {
  if (thumbnails_.size() > demand.thumbnails.size() + kSpareThumbnails) {
    std::erase_if(thumbnails_, [&](const auto& entry) {
      return std::ranges::count(demand.thumbnails, entry.first) == 0;
    });
  }
  for (const int frame : demand.thumbnails) {
    if (!thumbnails_.contains(frame) && !Failed(frame)) return frame;
  }
  return {};
}

void FrameFeed::Read(int frame, bool precise) {
  reading_ = frame;
  reader_.Start([this, frame, precise](Progress&) -> Worker::Delivery {
    Image image = plate_->Read(frame, Encoding::kMonitor);
    if (precise) {
      return
          [this, frame, picture = FloatPicture(std::move(image))] { precise_ = {frame, picture}; };
    }
    return [this, frame, picture = BytePicture(image)] { held_[frame] = picture; };
  });
}

void FrameFeed::MakeThumbnail(int frame) {
  reading_ = frame;
  const auto held = held_.find(frame);
  reader_.Start([this, frame, whole = held == held_.end() ? Picture{} : held->second](Progress&) {
    const Picture small = Reduced(
        whole ? whole : BytePicture(plate_->Read(frame, Encoding::kMonitor)), kThumbnailWidth);
    return [this, frame, small] { thumbnails_[frame] = small; };
  });
}

Picture FrameFeed::Find(int frame) const {
  if (precise_.second && precise_.first == frame) return precise_.second;
  const auto found = held_.find(frame);
  return found == held_.end() ? Picture{} : found->second;
}

Picture FrameFeed::Thumbnail(int frame) const {
  const auto found = thumbnails_.find(frame);
  return found == thumbnails_.end() ? Picture{} : found->second;
}

std::vector<FrameRange> FrameFeed::HeldFrames() const {
  std::vector<FrameRange> runs;
  for (const auto& [frame, picture] : held_) {
    if (runs.empty() || runs.back().last + 1 != frame) runs.push_back({frame});
    runs.back().last = frame;
  }
  return runs;
}

}  // namespace rotofold
