cmake_minimum_required(VERSION 3.22)
project(Rotofold VERSION 0.1.0 LANGUAGES C CXX)

option(ROTOFOLD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(ROTOFOLD_WERROR "Treat compiler warnings as errors" OFF)
set(ROTOFOLD_SANITIZE "" CACHE STRING "Sanitizers for the whole build, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/rotofold)

add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-fno-math-errno;-fno-semantic-interposition>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${ROTOFOLD_WERROR}>>:-Werror>")
# Designated initialisers leave fields at their defaults on purpose.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers>)
add_link_options(LINKER:--as-needed)
if(ROTOFOLD_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${ROTOFOLD_SANITIZE};-fno-sanitize-recover=all;-g1>")
  add_link_options(-fsanitize=${ROTOFOLD_SANITIZE})
endif()

include(cmake/targets.cmake)
file(GLOB dependencies CONFIGURE_DEPENDS third_party/*.cmake)
foreach(dependency IN LISTS dependencies)
  include(${dependency})
endforeach()

# A folder may use only those before it.
set(ROTOFOLD_LAYERS
  base spline compute manifold solver matte lift plate evidence project synthetic exchange engine
  editor cli)
foreach(layer IN LISTS ROTOFOLD_LAYERS)
  rotofold_add_folder(src/${layer})
endforeach()

if(ROTOFOLD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  rotofold_add_folder(benchmarks)
endif()
