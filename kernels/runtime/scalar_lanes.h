#pragma once

// Lanes of width one, for CUDA and for CPUs without AVX2. vector_lanes.h documents each function.

namespace rotofold {

template <typename T>
using Lanes = T;
template <typename T>
using MaskOf = bool;
template <typename T>
inline constexpr int kLanesOf = 1;

template <typename T>
KERNEL_FN T Load(const T* from) {
  return *from;
}
template <typename T>
KERNEL_FN T Load(const T* from, int count) {
  return count > 0 ? *from : T{0};
}
template <typename T>
KERNEL_FN void Store(T value, T* to) {
  *to = value;
}
template <typename T>
KERNEL_FN void Store(T value, T* to, int count) {
  if (count > 0) *to = value;
}
template <typename T>
KERNEL_FN T Gather(const T* table, int index) {
  return table[index];
}
template <typename T>
KERNEL_FN T Iota(T first) {
  return first;
}

KERNEL_FN void StorePairs(float x, float y, float* to, int count) {
  if (count <= 0) return;
#ifdef __CUDACC__
  *reinterpret_cast<float2*>(to) = {x, y};
#else
  to[0] = x;
  to[1] = y;
#endif
}
KERNEL_FN void StoreAsFloat(double value, float* to) { *to = static_cast<float>(value); }

KERNEL_FN bool Any(bool mask) { return mask; }
KERNEL_FN bool All(bool mask) { return mask; }
template <typename T>
KERNEL_FN T SumOfLanes(T value) {
  return value;
}
template <typename T>
KERNEL_FN T MinOfLanes(T value) {
  return value;
}
template <typename T>
KERNEL_FN T MaxOfLanes(T value) {
  return value;
}

}  // namespace rotofold
