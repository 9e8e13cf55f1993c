#pragma once

// What a kernel's body includes. Each body is compiled once for every back end, into that back
// end's own module, so the same names can mean a vector in one and a plain number in another.

#ifdef __CUDACC__
#define KERNEL_FN __device__ __forceinline__
#define KERNEL_UNROLL _Pragma("unroll")
#else
#define KERNEL_FN inline __attribute__((always_inline))
#define KERNEL_UNROLL _Pragma("GCC unroll 8")
#endif

#include "kernels/runtime/launch.h"
#include "kernels/runtime/scalar_math.h"

#ifdef ROTOFOLD_VECTOR_LANES
#include "kernels/runtime/vector_lanes.h"
#else
#include "kernels/runtime/scalar_lanes.h"
#endif

namespace rotofold {

using Float = Lanes<float>;
using Int = Lanes<int>;
using Mask = MaskOf<float>;  // From comparing Floats or Ints.
using Double = Lanes<double>;
inline constexpr int kLanes = kLanesOf<float>;
inline constexpr int kDoubleLanes = kLanesOf<double>;

// The elements that one call of an element kernel computes: `count` of them, at most kLanes, from
// (x, y) rightwards.
struct Elements {
  int x, y, count;
};

}  // namespace rotofold

#ifdef __CUDACC__
#include "kernels/runtime/cuda_entry.h"
#else
#include "kernels/runtime/host_entry.h"
#endif

// Each adds a kernel to the module, given `KERNEL_FN void Run(const Arguments&, Elements)` or
// `KERNEL_FN void Run(const Arguments&, const Block&)`. Use them in namespace rotofold.
#define ROTOFOLD_ELEMENT_KERNEL(Arguments) \
  const bool k##Arguments##Registered = RegisterKernel(CompileElementKernel<Arguments>())
#define ROTOFOLD_BLOCK_KERNEL(Arguments) \
  const bool k##Arguments##Registered = RegisterKernel(CompileBlockKernel<Arguments>())
