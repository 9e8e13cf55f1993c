#pragma once

#include <cmath>
#include <type_traits>

// Arithmetic on plain numbers, under the names that lanes use.

namespace rotofold {

template <typename T>
concept Number = std::is_arithmetic_v<T>;

template <Number T>
KERNEL_FN T Select(bool mask, T yes, T no) {
  return mask ? yes : no;
}
template <Number T>
KERNEL_FN T Min(T a, T b) {
  return a < b ? a : b;
}
template <Number T>
KERNEL_FN T Max(T a, T b) {
  return a > b ? a : b;
}
template <Number T>
KERNEL_FN T Clamp(T a, T low, T high) {
  return Min(Max(a, low), high);
}
template <Number T>
KERNEL_FN T Abs(T a) {
  return std::abs(a);
}
template <Number T>
KERNEL_FN T CopySign(T size, T sign) {
  return std::copysign(size, sign);
}
template <Number T>
KERNEL_FN T Sqrt(T a) {
  return std::sqrt(a);
}
template <Number T>
KERNEL_FN T Floor(T a) {
  return std::floor(a);
}
template <Number T>
KERNEL_FN T Round(T a) {
  return std::rint(a);
}
template <Number T>
KERNEL_FN T Exp(T a) {
  return std::exp(a);
}
KERNEL_FN double BoundedExp(double a) { return std::exp(a); }
template <Number T>
KERNEL_FN T Log(T a) {
  return std::log(a);
}
KERNEL_FN int ToInt(float a) { return static_cast<int>(a); }
KERNEL_FN float ToFloat(int a) { return static_cast<float>(a); }

}  // namespace rotofold
