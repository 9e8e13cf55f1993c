#version 330 core
// Coverage from the distance to the stroke, so that edges are smooth without multisampling.

uniform float pixels_per_point;
in vec2 local;
flat in vec2 size;  // Half the length and half the width.
flat in vec4 paint;
out vec4 color;

void main() {
  vec2 outside = vec2(max(abs(local.x) - size.x, 0.0), abs(local.y));
  float reach = size.y < 0.0 ? max(outside.x, outside.y) : length(outside);
  color = vec4(paint.rgb, paint.a * clamp((abs(size.y) - reach) * pixels_per_point + 0.5, 0.0, 1.0));
}
