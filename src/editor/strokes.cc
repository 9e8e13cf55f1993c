#include "editor/strokes.h"

#include <numbers>

#include "spline/curve.h"

namespace rotofold {
namespace {

constexpr Rgba kRim = MakeRgba(0, 0, 0, 200);

}  // namespace

Rgba MakeRgba(const std::array<double, 3>& color) {
  const auto byte = [&](int i) { return int(std::lround(255 * std::clamp(color[i], 0.0, 1.0))); };
  return MakeRgba(byte(0), byte(1), byte(2));
}

Rgba Faded(Rgba color, double opacity) { return Mix(color & 0xffffff, color, opacity); }

Rgba Mix(Rgba a, Rgba b, double t) {
  Rgba mixed = 0;
  for (const int shift : {0, 8, 16, 24}) {
    mixed |= Rgba(std::lround(std::lerp(a >> shift & 255, b >> shift & 255, t))) << shift;
  }
  return mixed;
}

double DoubtLevel(double doubt, Size plate) {
  // On a plate up to HD, half a pixel is sure and four are not.
  const double pixels = doubt / std::max(plate.width / 1920.0, 1.0);
  return std::clamp((pixels - 0.5) / 3.5, 0.0, 1.0);
}

Rgba DoubtColor(double level) {
  constexpr Rgba kUnsure = MakeRgba(232, 190, 70);
  return level < 0.5 ? Mix(MakeRgba(78, 178, 116), kUnsure, 2 * level)
                     : Mix(kUnsure, MakeRgba(240, 72, 62), 2 * level - 1);
}

void Strokes::Line(Vec2 from, Vec2 to, double width, Rgba color) {
  list_.push_back(
      {{float(from.x), float(from.y), float(to.x), float(to.y)}, float(scale_ * width), color});
}

void Strokes::Polyline(std::span<const Vec2> points, bool closed, double width, Rgba color) {
  for (size_t i = 1; i < points.size(); ++i) Line(points[i - 1], points[i], width, color);
  if (closed && points.size() > 2) Line(points.back(), points.front(), width, color);
}

void Strokes::Curve(const Topology& topology, std::span<const Vec2> controls, double width,
                    Rgba color) {
  if (topology.num_points < 2) return;
  Polyline(Flatten(topology, controls, /*tolerance=*/0.25), topology.closed, width, color);
}

void Strokes::Disc(Vec2 center, double diameter, Rgba color) {
  Line(center, center, diameter + 2, kRim);
  Line(center, center, diameter, color);
}

void Strokes::Square(Vec2 center, double side, Rgba color) {
  Line(center, center, -side - 2, kRim);
  Line(center, center, -side, color);
}

void Strokes::Ring(Vec2 center, double diameter, double width, Rgba color) {
  std::array<Vec2, 16> points;
  for (size_t i = 0; i < points.size(); ++i) {
    const double angle = 2 * std::numbers::pi * double(i) / points.size();
    points[i] = center + scale_ * diameter / 2 * Vec2{std::cos(angle), std::sin(angle)};
  }
  Polyline(points, true, width, color);
}

}  // namespace rotofold
