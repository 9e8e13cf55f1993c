# For cpack, which makes a .deb and a tarball. cmake/package_stage.cmake finishes each of them.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME rotofold)
set(CPACK_PACKAGE_FILE_NAME rotofold-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT Rotofold CACHE STRING "The .deb's maintainer, as Name <address>")
set(CPACK_PACKAGE_DESCRIPTION
"Draw a spline on a few frames, and Rotofold fills in the shot with the same
editable spline. It renders mattes, exchanges splines with compositing tools,
and lifts tracks to 3D. This package has the editor, the commands and the
library. An NVIDIA GPU is used if its driver is installed.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/package_stage.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(control ${PROJECT_BINARY_DIR}/debian)
get_target_property(soversion rotofold_library SOVERSION)
file(WRITE ${control}/shlibs "librotofold ${soversion} rotofold (>= ${PROJECT_VERSION})\n")
file(WRITE ${control}/triggers "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${control}/shlibs ${control}/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

if(ROTOFOLD_HAS_CUDA)
  # The CUDA runtime is linked statically. NVIDIA's installer, its wheels, its Debian packages and
  # Debian's own each keep the licence in another place.
  get_filename_component(toolkit ${CUDAToolkit_BIN_DIR} DIRECTORY)
  file(GLOB licenses ${toolkit}/EULA.txt ${toolkit}/*/nvidia_cuda_runtime-*/licenses/License.txt
    /usr/share/doc/cuda-cudart-*/copyright /usr/share/doc/nvidia-cuda-dev/copyright)
  list(POP_FRONT licenses license)
  set(CPACK_ROTOFOLD_CUDA_LICENSE "${license}" CACHE FILEPATH "The CUDA runtime's licence")
endif()

include(CPack)
