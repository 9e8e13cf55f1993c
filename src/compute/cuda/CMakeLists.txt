# CMake 3.25 does not know that nvcc has C++20.
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)

# In this folder alone, the kernels are CUDA sources.
set_source_files_properties(${kernel_sources} PROPERTIES LANGUAGE CUDA)
add_library(rotofold_cuda_kernels OBJECT ${kernel_sources})
set_target_properties(rotofold_cuda_kernels PROPERTIES
  CUDA_ARCHITECTURES OFF CUDA_VISIBILITY_PRESET hidden EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(rotofold_cuda_kernels
  PRIVATE $<TARGET_PROPERTY:rotofold_compute,INTERFACE_INCLUDE_DIRECTORIES>)
# One pass of the front end serves every generation: machine code from Turing to Hopper, and PTX,
# which the driver compiles for anything newer.
target_compile_options(rotofold_cuda_kernels PRIVATE --expt-relaxed-constexpr
  "--generate-code=arch=compute_75,code=[sm_75,sm_80,sm_90,compute_75]")

rotofold_kernel_module(cuda cuda_device.cc $<TARGET_OBJECTS:rotofold_cuda_kernels>)
target_link_libraries(rotofold_module_cuda PRIVATE CUDA::cudart_static)

rotofold_module(cuda_algebra rotofold_compute SOURCES cuda_algebra.cc
  PRIVATE CUDA::cublas CUDA::cusolver)
