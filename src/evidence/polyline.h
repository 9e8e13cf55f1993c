#pragma once

#include <span>
#include <vector>

#include "base/geometry.h"

namespace rotofold {

// Points along a curve. A position on it is a fractional index, which wraps round if it is closed.
struct Polyline {
  std::vector<Vec2> points;
  bool closed = true;

  int size() const { return static_cast<int>(points.size()); }
  bool empty() const { return points.empty(); }
  int Wrap(int index) const {
    return closed ? (index % size() + size()) % size() : std::clamp(index, 0, size() - 1);
  }
  Vec2 operator[](int index) const { return points[Wrap(index)]; }
  Vec2 At(double index) const {
    const double whole = std::floor(index);
    return Lerp((*this)[static_cast<int>(whole)], (*this)[static_cast<int>(whole) + 1],
                index - whole);
  }
  // A unit vector, outward if the curve runs clockwise on screen; zero where it has no direction.
  Vec2 Normal(double index) const {
    const Vec2 tangent = Normalized(At(index + 1) - At(index - 1));
    return {tangent.y, -tangent.x};
  }
};

// The length of the curve up to each point and, if it is closed, all the way round. They rise even
// where points coincide.
std::vector<double> LengthsAlong(const Polyline& line);

// The fractional index at which a curve with these `lengths` has come `wanted` far.
double IndexAtLength(std::span<const double> lengths, double wanted);

// Fractional indices that divide the curve into equal steps of about `spacing`, but into no more
// than `max_count` of them.
std::vector<double> EvenIndices(const Polyline& line, double spacing, int max_count);

Polyline PointsAt(const Polyline& line, std::span<const double> indices);

// For each point, its distance to `line`.
std::vector<double> DistancesTo(const Polyline& line, std::span<const Vec2> points);

bool Encloses(const Polyline& loop, Vec2 p);

// A Gaussian blur of values that stand one to a point. `sigma` counts points.
std::vector<double> SmoothedAlong(std::span<const double> values, bool closed, double sigma);

}  // namespace rotofold
