#include "solver/span_state.h"

namespace rotofold {

std::vector<Vec2> FrameState::Controls() const {
  const Homography to_image = pose.ToHomography();
  std::vector<Vec2> controls(generated.size());
  for (size_t i = 0; i < controls.size(); ++i)
    controls[i] = to_image(generated[i] + deformation[i]);
  return controls;
}

void SpanState::Regenerate() {
  if (!use_manifold) return;
  for (FrameState& frame : frames) {
    if (!frame.anchored) frame.generated = manifold.Generate(frame.latent);
  }
}

}  // namespace rotofold
