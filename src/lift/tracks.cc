#include "lift/tracks.h"

#include <algorithm>

#include "base/error.h"

namespace rotofold::lift {
namespace {

constexpr int kShiftRounds = 5;

// For each frame, the mean of its seen points less their entries in `places`.
std::vector<Vec2> FrameShifts(const Tracks& tracks, const std::vector<Vec2>& places) {
  std::vector<Vec2> shifts(tracks.num_frames());
  for (int t = 0; t < tracks.num_frames(); ++t) {
    double count = 0;
    for (int j = 0; j < tracks.num_points(); ++j) {
      shifts[t] += tracks.seen[t][j] * (tracks.At(t, j) - places[j]);
      count += tracks.seen[t][j];
    }
    shifts[t] = shifts[t] / std::max(count, 1.0);
  }
  return shifts;
}

// The centroid of the seen points jumps as points come and go. This does not.
std::vector<Vec2> SteadyShifts(const Tracks& tracks) {
  std::vector<Vec2> shifts = FrameShifts(tracks, std::vector<Vec2>(tracks.num_points()));
  for (int round = 0; round < kShiftRounds; ++round) {
    std::vector<Vec2> places(tracks.num_points());
    std::vector<double> counts(tracks.num_points());
    for (int t = 0; t < tracks.num_frames(); ++t) {
      for (int j = 0; j < tracks.num_points(); ++j) {
        places[j] += tracks.seen[t][j] * (tracks.At(t, j) - shifts[t]);
        counts[j] += tracks.seen[t][j];
      }
    }
    for (int j = 0; j < tracks.num_points(); ++j) places[j] = places[j] / std::max(counts[j], 1.0);
    shifts = FrameShifts(tracks, places);
  }
  return shifts;
}

}  // namespace

Tracks::Tracks(std::vector<int> frame_numbers, std::vector<int> point_numbers)
    : frames(std::move(frame_numbers)), points(std::move(point_numbers)) {
  CheckSize(frames.size(), points.size());
  positions = Matrix(2 * num_frames(), num_points());
  seen = Matrix(num_frames(), num_points());
}

void Tracks::Set(int t, int j, Vec2 position) {
  positions[2 * t][j] = position.x;
  positions[2 * t + 1][j] = position.y;
  seen[t][j] = 1;
}

void Tracks::Hide(int t, int j) {
  Set(t, j, {});
  seen[t][j] = 0;
}

bool Tracks::Complete() const { return std::ranges::count(seen.values(), 0.0) == 0; }

void CheckSize(std::size_t frames, std::size_t points) {
  if (frames > kMaxFrames)
    throw Error("{} frames are more than the limit of {}", frames, kMaxFrames);
  if (frames * points > kMaxPositions) {
    throw Error("{} frames of {} points are more than the limit of {} positions", frames, points,
                kMaxPositions);
  }
}

void CheckFrames(const Tracks& tracks) {
  for (int t = 0; t < tracks.num_frames(); ++t) {
    Box box;
    int count = 0;
    for (int j = 0; j < tracks.num_points(); ++j) {
      if (!tracks.Sees(t, j)) continue;
      box.Extend(tracks.At(t, j));
      ++count;
    }
    if (count < kMinPointsInFrame) {
      throw Error("frame {} has too few points: {} seen, and at least {} are needed",
                  tracks.frames[t], count, kMinPointsInFrame);
    }
    if (box.min == box.max)
      throw Error("frame {} has all its points in one place", tracks.frames[t]);
  }
}

void CheckLearnable(const Tracks& tracks) {
  if (tracks.num_frames() < kMinFrames) {
    throw Error("too few frames: {} given, and at least {} are needed", tracks.num_frames(),
                kMinFrames);
  }
  if (tracks.num_points() < kMinPoints) {
    throw Error("too few points: {} given, and at least {} are needed", tracks.num_points(),
                kMinPoints);
  }
  const Matrix counts = Matrix(1, tracks.num_frames(), 1) * tracks.seen;
  for (int j = 0; j < tracks.num_points(); ++j) {
    if (counts[0][j] == 0) {
      throw Error("point {} is never seen: no frame gives its x and y", tracks.points[j]);
    }
  }
  CheckFrames(tracks);
}

bool HasLongGaps(const Tracks& tracks) {
  constexpr double kFew = 0.03;
  const int longest_short_gap = std::max(tracks.num_frames() / 8, 4);
  double count = 0;
  for (int j = 0; j < tracks.num_points(); ++j) {
    for (int t = 0, gap = 0; t <= tracks.num_frames(); ++t) {
      const bool unseen = t < tracks.num_frames() && !tracks.Sees(t, j);
      if (!unseen && gap > longest_short_gap) count += gap;
      gap = unseen ? gap + 1 : 0;
    }
  }
  return count > kFew * tracks.num_frames() * tracks.num_points();
}

Tracks SelectPoints(const Tracks& tracks, std::span<const int> indices) {
  std::vector<int> points;
  for (const int j : indices) points.push_back(tracks.points[j]);
  Tracks result(tracks.frames, std::move(points));
  for (int t = 0; t < result.num_frames(); ++t) {
    for (int j = 0; j < result.num_points(); ++j) {
      if (tracks.Sees(t, indices[j])) result.Set(t, j, tracks.At(t, indices[j]));
    }
  }
  return result;
}

double ImageRadius(const Tracks& tracks) {
  const std::vector<Vec2> middles = FrameShifts(tracks, std::vector<Vec2>(tracks.num_points()));
  double sum = 0;
  for (int t = 0; t < tracks.num_frames(); ++t) {
    for (int j = 0; j < tracks.num_points(); ++j) {
      sum += tracks.seen[t][j] * SquaredLength(tracks.At(t, j) - middles[t]);
    }
  }
  return std::sqrt(sum / SquaredNorm(tracks.seen));
}

Matrix Interpolated(const Tracks& tracks) {
  Matrix filled = tracks.positions;
  if (tracks.Complete()) return filled;
  const std::vector<Vec2> shifts = SteadyShifts(tracks);
  const int frames = tracks.num_frames();
  for (int j = 0; j < tracks.num_points(); ++j) {
    int before = -1;
    for (int after = 0; after <= frames; ++after) {
      if (after < frames ? !tracks.Sees(after, j) : before < 0) continue;
      const int from = before < 0 ? after : before;
      const int to = after < frames ? after : before;
      for (int t = before + 1; t < after; ++t) {
        const double share = static_cast<double>(t - before) / (after - before);
        const Vec2 p = shifts[t] + Lerp(tracks.At(from, j) - shifts[from],
                                        tracks.At(to, j) - shifts[to], share);
        filled[2 * t][j] = p.x;
        filled[2 * t + 1][j] = p.y;
      }
      before = after;
    }
  }
  return filled;
}

}  // namespace rotofold::lift
