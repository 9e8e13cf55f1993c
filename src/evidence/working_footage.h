#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "evidence/plane.h"
#include "evidence/polyline.h"
#include "plate/plate.h"

namespace rotofold {

inline constexpr int kPyramidLevels = 4;
// Windows have corners at multiples of this, so that every level halves exactly.
inline constexpr int kWindowAlignment = 16;

// Part of a frame, and the same at half, a quarter and an eighth of the size.
using Pyramid = std::array<ColorPlanes, kPyramidLevels>;

Pyramid BuildPyramid(ColorPlanes picture);

// Footage shrunk by a whole factor, so that a shape spans a few hundred working pixels whatever
// the plate's resolution. Remembers what it has read, within a limit. Safe from any thread.
class WorkingFootage {
 public:
  WorkingFootage(const Plate& plate, int factor) : plate_(plate), factor_(factor) {}

  int factor() const { return factor_; }
  // The frame's own pixels, in working coordinates.
  PixelRect bounds() const;
  // Whether a position is on the frame, give or take the error of finding it.
  bool Shows(Vec2 position) const;

  // The nearest position that is in the frame or just beyond it. Nothing further out is looked at,
  // so a shape costs no more than the frame, however far it reaches.
  Vec2 Confined(Vec2 position) const;
  Polyline Confined(Polyline line) const;
  // An aligned window round the confined box.
  PixelRect Window(const Box& box, double margin) const;

  // `window` may reach past the frame: the edge pixels repeat there.
  ColorPlanes Read(int frame, PixelRect window);
  ColorPlanes ReadAround(int frame, const Polyline& line, double margin) {
    return Read(frame, Window(BoundingBox(line.points), margin));
  }

 private:
  const Plate& plate_;
  int factor_;
  std::mutex mutex_;
  std::map<int, std::shared_ptr<const ColorPlanes>> held_;
};

// Each channel of a frame that has been shrunk by `factor`, over `window`.
std::vector<Plane> ReadShrunk(const Plate& plate, int frame, PixelRect window, int factor,
                              Encoding encoding);

}  // namespace rotofold
