#include "evidence/edge_magnet.h"

#include "evidence/fine_edge.h"
#include "evidence/offset_search.h"
#include "evidence/places.h"
#include "evidence/profile.h"
#include "evidence/region.h"
#include "evidence/working_footage.h"

namespace rotofold {
namespace {

// Lengths are in working pixels. A perfect edge gains 1 at each place.
constexpr double kSurroundings = 96;
constexpr int kSegments = 2;  // On either side of the dragged point.
constexpr int kSteps = 8;     // Places in a segment.
constexpr int kMiddle = kSegments * kSteps;
constexpr double kStrayCost = 0.02;  // For an offset as long as the drag, beside the point.
constexpr float kKinkCost = 0.04;
// Colour differences over four samples.
constexpr double kFaint = 20;
constexpr double kStrong = 80;
// How much an edge counts for being like the one under the point, and not just for being strong.
constexpr double kLikenessShare = 0.3;
// The drag that takes a point's handles half way to those of a smooth curve.
constexpr double kAimingDistance = 5;
// A handle that is under this share of the way to the next point makes a corner.
constexpr double kCornerHandle = 0.05;

// The change of colour at each whole offset along a place's normal.
std::array<LumaChroma, 2 * kOffsetReach + 1> Changes(const ColorPlanes& picture,
                                                     const Polyline& line, int place) {
  constexpr int kCount = 40;
  const std::array profile = SampleProfile<kCount>(picture, line[place], line.Normal(place));
  std::array<LumaChroma, 2 * kOffsetReach + 1> changes;
  for (int k = 0; k < std::ssize(changes); ++k) {
    const int at = kCount / 2 - kOffsetReach + k;
    changes[k] = profile[at - 2] + profile[at - 1] - profile[at] - profile[at + 1];
  }
  return changes;
}

}  // namespace

EdgeMagnet::EdgeMagnet(const Plate& plate, int frame, const Topology& topology,
                       std::span<const Vec2> controls, int dragged, std::span<const int> pinned)
    : topology_(topology), dragged_(dragged), held_(controls.size()) {
  const int stride = topology.ControlsPerPoint();
  held_[stride * dragged] = true;
  for (const int point : pinned) std::fill_n(held_.begin() + stride * point, stride, true);
  for (int i = 0; i <= 2 * kMiddle; ++i) {
    stencils_.push_back(PositionStencil(
        topology, {Neighbour(i / kSteps - kSegments), 1.0 * (i % kSteps) / kSteps}));
  }
  const Places places(topology, std::vector<Anchor>{{frame, {controls.begin(), controls.end()}}},
                      plate.info().size);
  factor_ = places.factor();
  WorkingFootage footage(plate, factor_);
  const Polyline line = places.Trace(controls);
  picture_ = footage.ReadAround(frame, line, kSurroundings);
  Palette palette;
  palette.Learn(picture_, SignedDistance(line, picture_[0].rect), footage.bounds());
  palette.Finish();
  loose_ = IsLoose(EdgePresence(picture_, line, palette));
}

int EdgeMagnet::Neighbour(int steps) const {
  return (dragged_ + steps + kSegments * topology_.num_points) % topology_.num_points;
}

// A point that was far out had handles for some other edge.
void EdgeMagnet::AimHandles(std::vector<Vec2>& controls, double distance) const {
  for (const int step : {-1, 0, 1}) {
    const int at = 3 * Neighbour(step);
    const Vec2 back = controls[3 * Neighbour(step - 1)] - controls[at];
    const Vec2 on = controls[3 * Neighbour(step + 1)] - controls[at];
    const Vec2 tangent = Normalized(Normalized(on) - Normalized(back));
    const double share = distance / (distance + kAimingDistance) / (1 + std::abs(step));
    for (const auto& [handle, chord] :
         {std::pair{at + kInHandle, -Length(back)}, {at + kOutHandle, Length(on)}}) {
      if (held_[handle] ||
          Length(controls[handle] - controls[at]) < kCornerHandle * std::abs(chord))
        continue;
      controls[handle] = Lerp(controls[handle], controls[at] + chord / 3 * tangent, share);
    }
  }
}

std::vector<double> EdgeMagnet::FindEdge(const Polyline& line, double distance) const {
  const LumaChroma shown = Changes(picture_, line, kMiddle)[kOffsetReach];
  const double shown_strength = std::sqrt(Dot(shown, shown) + kFaint * kFaint);
  // A point that is dropped on no edge asks for none.
  const double wanted = 1 - std::pow(kFaint / shown_strength, 2);
  std::vector<OffsetCosts> costs(line.size());
  for (int i = 0; i < line.size(); ++i) {
    const bool held =
        i % kSteps == 0 && held_[topology_.ControlsPerPoint() * Neighbour(i / kSteps - kSegments)];
    const double reach = (held ? 0 : distance * (1 - 1.0 * std::abs(i - kMiddle) / kMiddle)) + 1e-2;
    const std::array changes = Changes(picture_, line, i);
    for (int k = 0; k < std::ssize(changes); ++k) {
      const double strength = std::lerp(std::sqrt(1.0 * Dot(changes[k], changes[k])),
                                        Dot(changes[k], shown) / shown_strength, kLikenessShare);
      costs[i][k] = static_cast<float>(kStrayCost * std::pow((k - kOffsetReach) / reach, 2) -
                                       wanted * std::tanh(strength / kStrong));
    }
  }
  return CheapestOffsets(costs, kKinkCost);
}

std::vector<Vec2> EdgeMagnet::Settled(std::vector<Vec2> controls, double distance) const {
  constexpr int kRounds = 2;
  constexpr int kSweeps = 6;
  constexpr double kRelaxation = 0.3;
  if (loose_ || distance == 0) return controls;
  distance /= factor_;
  if (topology_.basis == Basis::kBezier) AimHandles(controls, distance);
  for (int round = 0; round < kRounds; ++round) {
    Polyline line{{}, /*closed=*/false};
    for (const Stencil& stencil : stencils_) line.points.push_back(stencil(controls) / factor_);
    const std::vector<double> offsets = FindEdge(line, distance);
    // A few sweeps of relaxation, which stop short of bending the curve to every pixel.
    for (int visit = 0; visit < kSweeps * line.size(); ++visit) {
      const int i = visit % line.size();
      const Stencil& stencil = stencils_[i];
      const Vec2 normal = line.Normal(i);
      const double miss = factor_ * offsets[i] + Dot(factor_ * line[i] - stencil(controls), normal);
      for (int k = 0; k < 4; ++k) {
        if (!held_[stencil.index[k]])
          controls[stencil.index[k]] += kRelaxation * stencil.weight[k] * miss * normal;
      }
    }
  }
  return controls;
}

}  // namespace rotofold
