#pragma once

#include <functional>
#include <optional>

#include "base/frame_range.h"

namespace rotofold {

// The present frame, the in and out points, and playback. Times are in seconds.
class Playhead {
 public:
  // Everything is kept inside `shot`. An empty one counts as frame 0.
  void SetShot(FrameRange shot);
  FrameRange shot() const { return shot_; }

  int frame() const { return frame_; }
  void Seek(int frame) { frame_ = std::clamp(frame, shot_.first, shot_.last); }

  // From the in point to the out point. One that is set past the other clears that.
  FrameRange range() const { return {in_.value_or(shot_.first), out_.value_or(shot_.last)}; }
  bool HasRange() const { return in_ || out_; }
  void SetIn(int frame);
  void SetOut(int frame);
  void ClearRange() { in_ = out_ = std::nullopt; }

  // 1 is forward, -1 backward and 0 stopped.
  int direction() const { return direction_; }
  void Play(int direction);
  // Moves on, round the range, by the frames that are due. It waits at one that is not `ready`, and
  // skips only when it is called too seldom. Returns whether it moved.
  bool Advance(double now, double frame_rate, const std::function<bool(int)>& ready);

 private:
  FrameRange shot_ = {0, 0};
  int frame_ = 0;
  std::optional<int> in_, out_;
  int direction_ = 0;
  std::optional<double> shown_at_;
};

}  // namespace rotofold
