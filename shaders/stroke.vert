#version 330 core
// One instance for each Stroke: a quad round a line with round ends, or round a square.

layout(location = 0) in vec4 ends;    // From and to, in window points.
layout(location = 1) in float width;  // Negative for a square.
layout(location = 2) in vec4 rgba;
uniform vec4 area;
out vec2 local;  // Along the line from its middle, and across it.
flat out vec2 size;
flat out vec4 paint;

void main() {
  vec2 line = ends.zw - ends.xy;
  float half_length = 0.5 * length(line);
  vec2 along = half_length > 0.0 ? normalize(line) : vec2(1.0, 0.0);
  vec2 corner = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0;
  local = corner * (vec2(half_length, 0.0) + 0.5 * abs(width) + 1.0);
  size = vec2(half_length, 0.5 * width);
  paint = rgba;
  vec2 position = ends.xy + 0.5 * line + local.x * along + local.y * vec2(-along.y, along.x);
  vec2 unit = (position - area.xy) / area.zw;
  gl_Position = vec4(2.0 * unit.x - 1.0, 1.0 - 2.0 * unit.y, 0.0, 1.0);
}
