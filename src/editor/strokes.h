#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "spline/outline.h"

namespace rotofold {

// Red in the lowest byte and alpha in the highest, as OpenGL and ImGui take it.
using Rgba = std::uint32_t;

constexpr Rgba MakeRgba(int red, int green, int blue, int alpha = 255) {
  return Rgba(red) | Rgba(green) << 8 | Rgba(blue) << 16 | Rgba(alpha) << 24;
}
Rgba MakeRgba(const std::array<double, 3>& color);
Rgba Faded(Rgba color, double opacity);
Rgba Mix(Rgba a, Rgba b, double t);

// From green, where the solver is sure, to red. `doubt` is in pixels of a plate of this size.
double DoubtLevel(double doubt, Size plate);
Rgba DoubtColor(double level);

// A line with round ends, in window points, as shaders/stroke.vert reads it.
struct Stroke {
  std::array<float, 4> ends = {};
  float width = 1;  // A negative width draws a square.
  Rgba color = 0;
};

// Everything that is drawn over an image. Widths and sizes are multiplied by the interface's scale.
class Strokes {
 public:
  explicit Strokes(double scale) : scale_(scale) {}

  void Line(Vec2 from, Vec2 to, double width, Rgba color);
  void Polyline(std::span<const Vec2> points, bool closed, double width, Rgba color);
  void Curve(const Topology& topology, std::span<const Vec2> controls, double width, Rgba color);
  // Both have a dark rim, so that they show on any footage.
  void Disc(Vec2 center, double diameter, Rgba color);
  void Square(Vec2 center, double side, Rgba color);
  void Ring(Vec2 center, double diameter, double width, Rgba color);

  const std::vector<Stroke>& list() const { return list_; }

 private:
  double scale_;
  std::vector<Stroke> list_;
};

}  // namespace rotofold
