#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>

#include "editor/picture.h"
#include "engine/worker.h"
#include "plate/plate.h"

namespace rotofold {

// Reads footage for the screen in the background, several frames at a time. Within a memory limit
// it holds the frames round the playhead, most of them ahead, so that a loop too long to fit does
// not evict what it needs next.
class FrameFeed {
 public:
  struct Demand {
    int frame = 0;
    FrameRange loop;
    bool backward = false;
    bool precise = false;  // The present frame is wanted in float, to be graded.
    std::vector<int> thumbnails;
  };

  // `plate` may be null.
  FrameFeed(std::shared_ptr<const Plate> plate, std::size_t max_bytes);

  // Takes in the frames that have been read, and asks for the next most wanted. Returns whether
  // there is a new picture of the present frame or a thumbnail. Throws a frame's failure, once.
  bool Poll(const Demand& demand);
  bool busy() const { return NumReading() > 0; }
  void Wait();

  // Both are empty until the frame has been read.
  Picture Find(int frame) const;
  Picture Thumbnail(int frame) const;
  // Whether there is nothing more to wait for: the frame is held, or cannot be had.
  bool Ready(int frame) const { return !plate_ || held_.contains(frame) || Failed(frame); }
  bool Failed(int frame) const { return failed_.contains(frame); }
  std::vector<FrameRange> HeldFrames() const;
  std::size_t HeldBytes() const { return held_.size() * frame_bytes_; }

  const std::shared_ptr<const Plate>& plate() const { return plate_; }
  std::size_t max_bytes() const { return max_bytes_; }

 private:
  struct Reader {
    int frame = 0;
    Worker worker;
  };

  std::size_t Capacity() const { return std::max<std::size_t>(max_bytes_ / frame_bytes_, 2); }
  std::size_t NumReading() const;
  bool IsReading(int frame) const;
  // Returns whether there was anything to read.
  bool ReadNext(const Demand& demand, Reader& reader);
  // Also drops those that are no longer shown, once there are many.
  std::optional<int> NextThumbnail(const Demand& demand);
  void Read(int frame, bool precise, Reader& reader);
  void MakeThumbnail(int frame, Reader& reader);

  std::shared_ptr<const Plate> plate_;
  std::size_t max_bytes_;
  std::size_t frame_bytes_ = 1;
  std::map<int, Picture> held_;
  std::map<int, Picture> thumbnails_;
  std::pair<int, Picture> precise_;
  std::set<int> failed_;
  std::deque<Reader> readers_;
};

}  // namespace rotofold
