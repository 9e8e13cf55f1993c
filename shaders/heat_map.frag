#version 330 core
// The manifold's variance: bright where the keys make it sure, dark where it has never been.

uniform mat3 to_unit;
uniform sampler2D image;  // Variance, as a share of its largest possible value.
in vec2 position;
out vec4 color;

const vec3 kRamp[5] = vec3[](vec3(0.07, 0.07, 0.09), vec3(0.13, 0.14, 0.28), vec3(0.13, 0.30, 0.45),
                             vec3(0.14, 0.46, 0.50), vec3(0.36, 0.64, 0.52));
const float kContours = 8.0;

void main() {
  float variance = texture(image, (to_unit * vec3(position, 1.0)).xy).r;
  float sureness = 1.0 - pow(clamp(variance, 0.0, 1.0), 0.3);
  float along = min(4.0 * sureness, 3.999);
  vec3 rgb = mix(kRamp[int(along)], kRamp[int(along) + 1], fract(along));
  float level = kContours * sureness;
  float from_contour = abs(fract(level + 0.5) - 0.5) / max(fwidth(level), 1e-4);
  float contour = (1.0 - min(from_contour, 1.0)) * step(0.5, level) * step(level, kContours - 0.5);
  color = vec4(rgb + 0.045 * contour, 1.0);
}
