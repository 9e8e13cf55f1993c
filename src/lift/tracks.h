#pragma once

#include <span>
#include <vector>

#include "base/geometry.h"
#include "lift/matrix.h"

namespace rotofold::lift {

inline constexpr int kMinFrames = 3;
inline constexpr int kMinPoints = 5;
inline constexpr int kMinPointsInFrame = 3;
inline constexpr int kMaxFrames = 200'000;
// Frames times points, seen or not.
inline constexpr long kMaxPositions = 20'000'000;

// Points followed through a shot. Frames that are next to each other here count as neighbours in
// time, whatever their numbers.
struct Tracks {
  std::vector<int> frames;  // The user's numbers, rising.
  std::vector<int> points;  // Likewise.
  Matrix positions;         // Rows 2t and 2t + 1 are frame t's x and y; 0 where unseen.
  Matrix seen;              // Frames by points: 1 or 0.

  Tracks() = default;
  // With nothing seen. Throws Error beyond kMaxFrames or kMaxPositions.
  Tracks(std::vector<int> frame_numbers, std::vector<int> point_numbers);

  int num_frames() const { return static_cast<int>(frames.size()); }
  int num_points() const { return static_cast<int>(points.size()); }
  bool Sees(int t, int j) const { return seen[t][j] > 0; }
  Vec2 At(int t, int j) const { return {positions[2 * t][j], positions[2 * t + 1][j]}; }
  void Set(int t, int j, Vec2 position);
  void Hide(int t, int j);
  bool Complete() const;
  bool operator==(const Tracks&) const = default;
};

void CheckSize(std::size_t frames, std::size_t points);
// Throws Error, naming the frame, unless each shows kMinPointsInFrame points that do not coincide.
void CheckFrames(const Tracks& tracks);
// CheckFrames, and that there is enough to learn a shape from: every point is seen, for one.
void CheckLearnable(const Tracks& tracks);

// Whether more than a few positions lie in gaps that last a good part of the shot.
bool HasLongGaps(const Tracks& tracks);

// The columns `indices` of `tracks`.
Tracks SelectPoints(const Tracks& tracks, std::span<const int> indices);

// The root mean square distance of a seen point from the middle of its frame's points.
double ImageRadius(const Tracks& tracks);

// The positions with each gap bridged linearly in time, relative to the motion of the whole.
Matrix Interpolated(const Tracks& tracks);

}  // namespace rotofold::lift
