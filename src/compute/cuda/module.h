#pragma once

#include "compute/device.h"

namespace rotofold {

// What lib/rotofold/cuda.so exports. Throws Error, with the reason, if no GPU can be used.
using OpenCudaFunction = Device*();
extern "C" [[gnu::visibility("default")]] OpenCudaFunction RotofoldOpenCuda;

// What lib/rotofold/cuda_algebra.so exports. It stands apart because cuBLAS and cuSOLVER are slow
// to load, and most jobs need neither.
using OpenCudaAlgebraFunction = Algebra*(Device& device);
extern "C" [[gnu::visibility("default")]] OpenCudaAlgebraFunction RotofoldOpenCudaAlgebra;

}  // namespace rotofold
