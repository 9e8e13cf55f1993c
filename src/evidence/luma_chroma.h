#pragma once

namespace rotofold {

// One pixel of ColorPlanes.
struct LumaChroma {
  float luma = 0;
  float blue = 0;
  float red = 0;
};

inline LumaChroma operator+(LumaChroma a, LumaChroma b) {
  return {a.luma + b.luma, a.blue + b.blue, a.red + b.red};
}
inline LumaChroma operator-(LumaChroma a, LumaChroma b) {
  return {a.luma - b.luma, a.blue - b.blue, a.red - b.red};
}
inline LumaChroma operator*(float s, LumaChroma a) { return {s * a.luma, s * a.blue, s * a.red}; }
inline float Dot(LumaChroma a, LumaChroma b) {
  return a.luma * b.luma + a.blue * b.blue + a.red * b.red;
}

}  // namespace rotofold
