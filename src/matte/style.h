#pragma once

namespace rotofold {

// How a shape's coverage c joins the matte m beneath it, for a shape whose value is 1.
enum class BlendMode {
  kAdd,         // m + c - m c
  kSubtract,    // m (1 - c)
  kIntersect,   // m c
  kMax,         // max(m, c)
  kDifference,  // m + c - 2 m c
};

enum class FalloffProfile { kLinear, kEaseIn, kEaseOut, kSmooth };

// The ramp across a feather: the profile, raised to `exponent`.
struct Falloff {
  FalloffProfile profile = FalloffProfile::kLinear;
  double exponent = 1;

  bool operator==(const Falloff&) const = default;
};

}  // namespace rotofold
