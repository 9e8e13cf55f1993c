#version 330 core
// A quad over the whole viewport, whose fragments know their place in the window.

uniform vec4 area;  // Left, top, width and height, in window points.
out vec2 position;

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  position = area.xy + corner * area.zw;
  gl_Position = vec4(2.0 * corner.x - 1.0, 1.0 - 2.0 * corner.y, 0.0, 1.0);
}
