#pragma once

#include <functional>
#include <numbers>

#include "project/document.h"
#include "project/gaps.h"

// Documents that are solved without footage, from a formula.

namespace rotofold {

// Lopsided, so that no mirror image or other order of its controls gives the same curve. `bulge`
// deforms it in a way that no transform can.
inline Outline Blob(const Topology& topology, Vec2 center, double radius, double bulge = 0) {
  const auto at = [&](double point) {
    const double angle = 2 * std::numbers::pi * point / topology.num_points;
    const double reach = radius * (1 + 0.2 * std::sin(angle + 1)) + bulge * std::cos(3 * angle);
    return center + reach * Vec2{1.3 * std::cos(angle), std::sin(angle)};
  };
  Outline outline;
  for (int point = 0; point < topology.num_points; ++point) {
    outline.controls.push_back(at(point));
    if (topology.basis == Basis::kBSpline) continue;
    outline.controls.push_back(at(point - 0.2));
    outline.controls.push_back(at(point + 0.4));
  }
  return outline;
}

// Gives the shape, whose transforms and lifetime are set, keys and a fresh solution from `outline`.
inline void SolveByFormula(const Project& project, Shape& shape, const std::vector<int>& key_frames,
                           const std::function<Outline(int)>& outline) {
  shape.keys.clear();
  shape.solution.clear();
  for (const int frame : key_frames) shape.keys.push_back({frame, outline(frame)});
  for (const FrameRange gap : Gaps(shape, *project.frames)) {
    std::vector<SolvedFrame> frames;
    for (int frame = gap.first; frame <= gap.last; ++frame) frames.push_back({outline(frame)});
    shape.solution.push_back({gap.first, std::move(frames), GapInputs(project, shape, gap)});
  }
}

}  // namespace rotofold
