#pragma once

#include <span>
#include <vector>

#include "spline/outline.h"

namespace rotofold {

// How a value travels from a key to the next. Before the first key and after the last, it holds.
enum class Interpolation {
  kLinear,
  kHold,
  kSmooth,      // A cubic that does not overshoot: Nuke's default.
  kCatmullRom,  // A cubic whose slope at a key is that of the line between its neighbours.
};

template <typename T>
struct Key {
  int frame = 0;
  T value = {};
  Interpolation interpolation = Interpolation::kLinear;

  bool operator==(const Key&) const = default;
};

using ShapeKey = Key<Outline>;

// In all of these the keys are in rising order of frame and there is at least one. `frame` may be
// fractional. On a key the result is that key's value to the bit.
double Interpolate(std::span<const Key<double>> keys, double frame);
// Element by element, which suits tracks that have a key on every frame.
Homography Interpolate(std::span<const Key<Homography>> keys, double frame);
// Bezier handles travel as offsets from their point.
Outline Interpolate(const Topology& topology, std::span<const ShapeKey> keys, double frame);

// A constant, unless it has keys.
template <typename T>
struct Animated {
  T constant = {};
  std::vector<Key<T>> keys;

  T At(double frame) const {
    return keys.empty() ? constant : Interpolate(std::span<const Key<T>>(keys), frame);
  }
  bool operator==(const Animated&) const = default;
};

}  // namespace rotofold
