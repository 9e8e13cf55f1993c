#pragma once

#include <array>
#include <string>
#include <vector>

#include "spline/outline.h"
#include "synthetic/posture.h"

namespace rotofold {

enum class PartKind { kSkin, kHair, kGarbage };

// One shape of the truth.
struct Part {
  std::string name;
  PartKind kind = PartKind::kSkin;
  Topology topology;
  std::vector<Vec2> points;  // In rest space. The curve passes through them.
  std::array<double, 3> color = {};
};

std::vector<Part> FigureParts(TruthStyle style);
Part TailTip();
// At a hair's root, in pixels.
double HairWidth(Size size);

// The part's smooth curve through `points`, one for each of its own.
Outline OutlineThrough(const Part& part, const std::vector<Vec2>& points);
Outline PosedOutline(const Part& part, const Posture& pose);

}  // namespace rotofold
