#version 330 core
// The footage, graded for viewing, and the matte on it.

const int kPlate = 0, kMatte = 1, kOverlay = 2, kCutOut = 3;  // As ViewMode.

uniform mat3 to_unit;  // From the window to the image's unit square.
uniform sampler2D image;
uniform sampler2D matte;
uniform int mode;
uniform float gain;
uniform float gamma;
in vec2 position;
out vec4 color;

void main() {
  vec3 projected = to_unit * vec3(position, 1.0);
  vec2 unit = projected.xy / projected.z;
  vec3 rgb = texture(image, unit).rgb;
  if (unit != clamp(unit, 0.0, 1.0)) discard;
  float alpha = mode == kPlate ? 0.0 : texture(matte, unit).r;
  if (mode == kMatte) rgb = vec3(alpha);
  if (gain != 1.0 || gamma != 1.0) rgb = pow(min(gain * rgb, 1.0), vec3(1.0 / gamma));
  if (mode == kOverlay) rgb = mix(rgb, vec3(1.0, 0.1, 0.1), 0.45 * alpha);
  if (mode == kCutOut) rgb = mix(vec3(0.46), rgb, alpha);
  color = vec4(rgb, 1.0);
}
