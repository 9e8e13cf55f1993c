rotofold_layer(compute LAYERS base PRIVATE ${CMAKE_DL_LIBS})
rotofold_expose_headers(rotofold_compute PUBLIC ${PROJECT_SOURCE_DIR}/kernels)
target_compile_definitions(rotofold_compute PRIVATE
  ROTOFOLD_HAS_CUDA=$<BOOL:${ROTOFOLD_HAS_CUDA}> ROTOFOLD_HAS_AVX=$<BOOL:${ROTOFOLD_AVX}>)

file(GLOB kernel_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.cc)
file(GLOB host_kernel_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/host/*.cc)
set(kernel_registry ${PROJECT_SOURCE_DIR}/kernels/runtime/registry.cc)

# Each instruction set has a module that shares no symbol with the rest of the program, so no code
# can reach a processor that cannot run it.
function(rotofold_kernel_module name)
  rotofold_module(${name} rotofold_compute SOURCES ${kernel_registry} ${ARGN})
  set_target_properties(rotofold_module_${name} PROPERTIES
    CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
  target_link_options(rotofold_module_${name} PRIVATE LINKER:-Bsymbolic)
endfunction()

function(rotofold_vector_module name architecture)
  rotofold_kernel_module(${name} ${kernel_sources} ${host_kernel_sources})
  target_include_directories(rotofold_module_${name} SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIRS})
  target_compile_options(rotofold_module_${name} PRIVATE -march=${architecture} -ffp-contract=fast)
  target_compile_definitions(rotofold_module_${name}
    PRIVATE ROTOFOLD_VECTOR_LANES HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES)
endfunction()

rotofold_kernel_module(kernels_scalar ${kernel_sources} ${host_kernel_sources})
if(ROTOFOLD_AVX)
  rotofold_vector_module(kernels_avx2 x86-64-v3)
  rotofold_vector_module(kernels_avx512 x86-64-v4)
  # So that clang-tidy reads each kernel once.
  set_target_properties(rotofold_module_kernels_scalar rotofold_module_kernels_avx512
    PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()
if(ROTOFOLD_HAS_CUDA)
  add_subdirectory(cuda)
endif()
