#include "editor/frame_feed.h"

#include "base/parallel.h"

namespace rotofold {
namespace {

constexpr int kThumbnailWidth = 640;
constexpr size_t kSpareThumbnails = 32;
// A frame behind the playhead is worth as much as one this many times as far ahead.
constexpr int kAheadBias = 3;
// A frame that is being read takes four times the memory of one that is held.
constexpr int kFramesForReader = 16;
constexpr int kMostReaders = 8;

// `steps` frames on from the playhead, round the loop.
int FrameAfter(const FrameFeed::Demand& demand, int steps) {
  const int size = demand.loop.size();
  const int from_first = demand.frame - demand.loop.first + (demand.backward ? -steps : steps);
  return demand.loop.first + (from_first % size + size) % size;
}

// The frames to hold, in the order to read them. Those behind come last, since each turn about
// makes a movie's decoder go back to a key frame.
std::vector<int> Wanted(const FrameFeed::Demand& demand, size_t capacity) {
  const int others = int(std::min<size_t>(capacity, demand.loop.size())) - 1;
  const int behind = others / (kAheadBias + 1);
  std::vector<int> frames = {demand.frame};
  for (int step = 1; step <= others - behind; ++step) frames.push_back(FrameAfter(demand, step));
  for (int step = 1; step <= behind; ++step) frames.push_back(FrameAfter(demand, -step));
  return frames;
}

}  // namespace

FrameFeed::FrameFeed(std::shared_ptr<const Plate> plate, std::size_t max_bytes)
    : plate_(std::move(plate)), max_bytes_(max_bytes) {
  if (!plate_) return;
  frame_bytes_ = size_t{4} * plate_->info().size.width * plate_->info().size.height;
  const size_t most = std::min(ThreadCount(), kMostReaders);
  readers_.resize(std::clamp<size_t>(Capacity() / kFramesForReader, 1, most));
}

bool FrameFeed::Poll(const Demand& demand) {
  const size_t thumbnails = thumbnails_.size();
  bool shows = false;
  for (Reader& reader : readers_) {
    try {
      shows |= reader.worker.Poll() && reader.frame == demand.frame;
    } catch (...) {
      failed_.insert(reader.frame);
      throw;
    }
  }
  shows |= thumbnails_.size() != thumbnails;
  for (Reader& reader : readers_) {
    if (!reader.worker.busy() && !ReadNext(demand, reader)) break;
  }
  return shows;
}

void FrameFeed::Wait() {
  for (Reader& reader : readers_) reader.worker.Wait();
}

size_t FrameFeed::NumReading() const {
  return std::ranges::count_if(readers_, [](const Reader& reader) { return reader.worker.busy(); });
}

bool FrameFeed::IsReading(int frame) const {
  return std::ranges::any_of(readers_, [&](const Reader& reader) {
    return reader.worker.busy() && reader.frame == frame;
  });
}

bool FrameFeed::ReadNext(const Demand& demand, Reader& reader) {
  // Nothing may get in the way of the frame that the artist is waiting for.
  if (IsReading(demand.frame)) return false;
  const std::vector<int> wanted = Wanted(demand, Capacity());
  const auto lacks = [&](int frame) { return !Ready(frame) && !IsReading(frame); };
  auto next = std::ranges::find_if(wanted, lacks);
  if (next != wanted.begin()) {
    const bool has_precise = precise_.second && precise_.first == demand.frame;
    if (demand.precise && !has_precise && !Failed(demand.frame)) {
      Read(demand.frame, true, reader);
      return true;
    }
    if (!demand.precise) precise_ = {};
    if (const std::optional<int> frame = NextThumbnail(demand)) {
      // One that is to be held anyway is read first, so that it is decoded once.
      next = std::ranges::find(wanted, *frame);
      if (next == wanted.end() || !lacks(*frame)) {
        MakeThumbnail(*frame, reader);
        return true;
      }
    }
  }
  if (next == wanted.end()) return false;
  if (held_.size() + NumReading() >= Capacity()) {
    const std::set<int> keep(wanted.begin(), wanted.end());
    const auto spare =
        std::ranges::find_if(held_, [&](const auto& entry) { return !keep.contains(entry.first); });
    if (spare == held_.end()) return false;
    held_.erase(spare);
  }
  Read(*next, false, reader);
  return true;
}

std::optional<int> FrameFeed::NextThumbnail(const Demand& demand) {
  if (thumbnails_.size() > demand.thumbnails.size() + kSpareThumbnails) {
    std::erase_if(thumbnails_, [&](const auto& entry) {
      return std::ranges::count(demand.thumbnails, entry.first) == 0;
    });
  }
  for (const int frame : demand.thumbnails) {
    if (!thumbnails_.contains(frame) && !Failed(frame) && !IsReading(frame)) return frame;
  }
  return {};
}

void FrameFeed::Read(int frame, bool precise, Reader& reader) {
  reader.frame = frame;
  reader.worker.Start([this, frame, precise](Progress&) -> Worker::Delivery {
    Image image = plate_->Read(frame, Encoding::kMonitor);
    if (precise) {
      return
          [this, frame, picture = FloatPicture(std::move(image))] { precise_ = {frame, picture}; };
    }
    return [this, frame, picture = BytePicture(image)] { held_[frame] = picture; };
  });
}

void FrameFeed::MakeThumbnail(int frame, Reader& reader) {
  reader.frame = frame;
  const auto held = held_.find(frame);
  const Picture whole = held == held_.end() ? Picture{} : held->second;
  reader.worker.Start([this, frame, whole](Progress&) {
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
