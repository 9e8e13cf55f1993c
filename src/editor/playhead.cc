#include "editor/playhead.h"

namespace rotofold {

void Playhead::SetShot(FrameRange shot) {
  shot_ = shot.empty() ? FrameRange{0, 0} : shot;
  if (Intersection(range(), shot_) != range() || range().empty()) ClearRange();
  Seek(frame_);
}

void Playhead::SetIn(int frame) {
  in_ = std::clamp(frame, shot_.first, shot_.last);
  if (range().empty()) out_.reset();
}

void Playhead::SetOut(int frame) {
  out_ = std::clamp(frame, shot_.first, shot_.last);
  if (range().empty()) in_.reset();
}

void Playhead::Play(int direction) {
  direction_ = direction;
  shown_at_.reset();
}

bool Playhead::Advance(double now, double frame_rate, const std::function<bool(int)>& ready) {
  if (direction_ == 0) return false;
  const double period = 1 / frame_rate;
  // After a long stall, such as a suspended machine, it carries on from where it was.
  if (!shown_at_ || now - *shown_at_ > 1 + period) shown_at_ = now;
  const int before = frame_;
  const FrameRange loop = range();
  while (*shown_at_ + period <= now) {
    int next = frame_ + direction_;
    if (!loop.Contains(next)) next = direction_ > 0 ? loop.first : loop.last;
    if (!ready(next) && loop.Contains(frame_)) {
      shown_at_ = now - period;
      break;
    }
    frame_ = next;
    *shown_at_ += period;
  }
  return frame_ != before;
}

}  // namespace rotofold
