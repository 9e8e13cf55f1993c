#pragma once

namespace rotofold {

// One pixel of ColorPlanes.
struct Color {
  float luma = 0;
  float blue = 0;
  float red = 0;
};

inline Color operator+(Color a, Color b) {
  return {a.luma + b.luma, a.blue + b.blue, a.red + b.red};
}
inline Color operator-(Color a, Color b) {
  return {a.luma - b.luma, a.blue - b.blue, a.red - b.red};
}
inline Color operator*(float s, Color a) { return {s * a.luma, s * a.blue, s * a.red}; }
inline float Dot(Color a, Color b) { return a.luma * b.luma + a.blue * b.blue + a.red * b.red; }

}  // namespace rotofold
