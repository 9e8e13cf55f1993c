#include "spline/outline.h"

namespace rotofold {

Outline Transformed(const Outline& outline, const Homography& transform) {
  Outline result = outline;
  if (transform == Homography{}) return result;
  for (Vec2& control : result.controls) control = transform(control);
  for (size_t i = 0; i < result.feather.size(); ++i) {
    result.feather[i] = transform(outline.controls[i] + outline.feather[i]) - result.controls[i];
  }
  return result;
}

}  // namespace rotofold
