#pragma once

#include <vector>

#include "evidence/patch.h"
#include "evidence/working_footage.h"

// The dense tracker: the motion of one layer of the picture, the object or its background, from
// overlapping patches that are matched coarse to fine and then smoothed where they are unsure.

namespace rotofold {

class PatchFlow {
 public:
  static constexpr int kSpacing = kPatchSize / 2;

  // Cell (i, j) is the patch centred on (kSpacing i, kSpacing j) at its level.
  struct Cell {
    Vec2 offset;
    Information information;
    float cost = 0;
    float mass = 0;  // The share of the patch that is in the layer; 0 if it was not matched.
  };

  PatchFlow() = default;
  PatchFlow(PixelRect window, int level);

  int level() const { return level_; }
  PixelRect grid() const { return grid_; }
  bool empty() const { return cells_.empty(); }
  Cell& operator()(int i, int j) { return cells_[(j - grid_.y) * grid_.width + i - grid_.x]; }
  const Cell& operator()(int i, int j) const {
    return cells_[(j - grid_.y) * grid_.width + i - grid_.x];
  }

  // The motion at any position, both in working pixels.
  Vec2 At(Vec2 position) const;

  // The share of the layer that found anything like itself; 1 if there was nothing to match.
  double MatchedShare() const;

 private:
  int level_ = 0;
  PixelRect grid_;
  std::vector<Cell> cells_;
};

struct FlowOptions {
  int finest_level = 0;
  // The distance inside the outline, if known. Deep inside, level 0 is not needed.
  const Plane* inner = nullptr;
  Vec2 expected;  // The search is centred on this motion.
  // The layer's motion on the step before, over the frame before; each part may well keep it up.
  const PatchFlow* previous = nullptr;
  double stiffness = 1;
};

// The motion from `source` to `target` of the pixels that have `weight`, from 0 to 1.
PatchFlow MatchLayer(const Pyramid& source, const Plane& weight, const Pyramid& target,
                     const FlowOptions& options);

}  // namespace rotofold
