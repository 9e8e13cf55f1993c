#pragma once

#include <algorithm>
#include <functional>
#include <map>

#include "exchange/importer.h"

// Other applications key single numbers, at any time. Rotofold keys whole values on whole frames.

namespace rotofold {

inline constexpr int kTicksPerFrame = 1000;

// Throws Error if a time is absurd, or too far from `origin` for a tick to hold.
void CheckKeyTime(double time, double origin);

// A foreign value whose keys may lie between frames: they count ticks from `origin`.
template <typename T>
struct Track {
  Animated<T> ticks;
  int origin = 0;

  void AddKey(double time, T value, Interpolation interpolation) {
    CheckKeyTime(time, ticks.keys.empty() ? time : origin);
    if (ticks.keys.empty()) origin = static_cast<int>(time);
    ticks.keys.push_back(
        {static_cast<int>(std::lround(Tick(time))), std::move(value), interpolation});
  }

  // Call after the last AddKey. Of two keys at one time, one stays.
  void SortKeys() {
    auto& keys = ticks.keys;
    if (!std::ranges::is_sorted(keys, {}, &Key<T>::frame)) {
      std::ranges::sort(keys, {}, &Key<T>::frame);
    }
    keys.erase(std::ranges::unique(keys, {}, &Key<T>::frame).begin(), keys.end());
  }

  double Tick(double frame) const { return (frame - origin) * kTicksPerFrame; }
  double Time(const Key<T>& key) const { return origin + key.frame / double{kTicksPerFrame}; }
  T At(double frame) const { return ticks.At(Tick(frame)); }
  bool Moves() const {
    return std::ranges::any_of(ticks.keys,
                               [&](const Key<T>& key) { return key.value != ticks.keys[0].value; });
  }
};

using Channel = Track<double>;

// The key times of all the tracks that make up one value.
class Timing {
 public:
  template <typename T>
  void Add(const Track<T>& track) {
    times_.clear();
    for (const Key<T>& key : track.ticks.keys)
      times_.push_back({track.Time(key), key.interpolation});
    AddTimes(track.Moves());
  }

  template <typename T>
  void AddIfMoving(const Track<T>& track) {
    if (track.Moves()) Add(track);
  }

  // A key between two frames counts as a key on both.
  const std::map<int, Interpolation>& frames() const { return frames_; }
  // Whether the tracks that move are all keyed alike, on exactly these frames.
  bool IsRegular() const {
    return regular_ && (moving_.empty() || moving_.size() == frames_.size());
  }

 private:
  using Times = std::vector<std::pair<double, Interpolation>>;

  void AddTimes(bool moves);

  Times times_;
  Times moving_;  // Of the first track that moves.
  std::map<int, Interpolation> frames_;
  bool regular_ = true;
};

// Keys on the timing's frames with the values that `sample` gives. Where those alone would stray
// from `sample`, the frames between them are keyed as well.
Animated<double> KeyNumber(const Timing& timing, const std::function<double(int)>& sample,
                           Importer& importer);
Animated<Homography> KeyTransform(const Timing& timing,
                                  const std::function<Homography(int)>& sample, Importer& importer);
// Where the shape's keys stray from `sample`, keys the frames between them if the options allow.
void KeepInBetweens(const std::function<Outline(int)>& sample, std::string_view cause,
                    std::string_view name, Shape& shape, Importer& importer);
// Sets the shape's keys. `name` is for the notes.
void KeyOutline(const Timing& timing, const std::function<Outline(int)>& sample,
                std::string_view name, Shape& shape, Importer& importer);
// For outlines that were keyed whole.
void KeyOutline(const Track<Outline>& track, std::string_view name, Shape& shape,
                Importer& importer);

}  // namespace rotofold
