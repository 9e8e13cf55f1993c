#include "synthetic/posture.h"

#include <numbers>
#include <random>

namespace rotofold {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

double SmoothStep(double t) {
  t = std::clamp(t, 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

}  // namespace

double PixelsPerRestUnit(Size size) { return std::min(0.6 * size.height, 0.34 * size.width); }

double GroundSpeed(const SyntheticOptions& options) {
  return 0.012 * options.speed * PixelsPerRestUnit(options.size);
}

Posture::Posture(const SyntheticOptions& options, double frame) {
  std::mt19937 random(options.seed);
  const auto uniform = [&] { return static_cast<double>(random()) / std::mt19937::max(); };
  const double strides = options.speed * frame / kStrideFrames;
  // Each call gives another slow wave in [-1, 1], which in a periodic shot keeps step.
  const auto wander = [&] {
    const double rate = 0.17 + 0.25 * uniform();
    const double wave = std::sin(kTurn * ((options.periodic ? 1 : rate) * strides + uniform()));
    return options.periodic ? 0.3 * wave : wave;
  };

  const double unit = PixelsPerRestUnit(options.size);
  const Vec2 center = {0.5 * options.size.width + unit * (0.2 + 0.25 * wander()),
                       0.5 * options.size.height + unit * 0.12 * wander()};
  const double heading = 0.22 * wander();
  const double scale = unit * (1 + 0.05 * wander());
  placement_ = Homography::Translation(center) * Homography::Rotation(heading) *
               Homography::Scaling({scale, scale});
  inverse_placement_ = placement_.Inverse();
  if (options.rigid) return;

  const double start = uniform();
  const double gait = strides + start + 0.08 * wander();
  const auto add = [&](Vec2 at, Vec2 toward, double softness, double reach, double amplitude,
                       double lag) {
    const double angle = amplitude * (0.85 + 0.15 * wander()) * std::sin(kTurn * (gait - lag));
    joints_.push_back({at, Normalized(toward), softness, reach, angle});
  };
  // Diagonal legs step together, and a wave runs down the spine.
  for (const double side : {-1.0, 1.0}) {
    add({0.25, 0.27 * side}, {0.6, side}, 0.1, 0.27, 0.35, 0.15);
    add({0.27, 0.12 * side}, {0.1, side}, 0.14, 0.42, 0.42, 0);
    add({-0.27, 0.28 * side}, {-1, side}, 0.1, 0.3, -0.35, 0.15);
    add({-0.28, 0.11 * side}, {-0.2, side}, 0.14, 0.46, -0.42, 0);
  }
  constexpr double kEverything = 9;
  add({0.42, 0}, {1, 0}, 0.2, kEverything, -0.22, 0.05);
  add({-0.85, 0}, {-1, 0}, 0.3, kEverything, -0.45, 0.4);
  add({-0.6, 0}, {-1, 0}, 0.3, kEverything, -0.35, 0.25);
  add({-0.38, 0}, {-1, 0}, 0.3, kEverything, -0.2, 0.1);
  add({-0.1, 0}, {1, 0}, 0.4, kEverything, 0.2, 0);
}

Vec2 Posture::Joint::Apply(Vec2 point, bool inverse) const {
  // The sector turns as one up to the first angle from its axis, and not at all from the second.
  constexpr double kSolid = 0.8;
  constexpr double kFree = 1.7;
  constexpr double kFade = 0.2;
  const Vec2 offset = point - center;
  const double distance = Length(offset);
  if (distance >= reach + kFade || Dot(offset, axis) <= std::cos(kFree) * distance) return point;
  const double turn =
      angle * SmoothStep(distance / softness) * SmoothStep((reach - distance) / kFade + 1);
  const double bearing = std::atan2(Cross(axis, offset), Dot(axis, offset));
  // Bearings are mapped piecewise linearly, so the inverse is the same map with its knots moved.
  const double shift = inverse ? turn : 0;
  const double share = std::min({(kFree - bearing) / (kFree - kSolid - shift),
                                 (kFree + bearing) / (kFree - kSolid + shift), 1.0});
  return center + Homography::Rotation((inverse ? -turn : turn) * share)(offset);
}

Vec2 Posture::ToImage(Vec2 rest) const {
  for (const Joint& joint : joints_) rest = joint.Apply(rest, false);
  return placement_(rest);
}

Vec2 Posture::ToRest(Vec2 pixel) const {
  Vec2 point = inverse_placement_(pixel);
  for (size_t i = joints_.size(); i-- > 0;) point = joints_[i].Apply(point, true);
  return point;
}

}  // namespace rotofold
