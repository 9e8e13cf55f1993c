cmake_minimum_required(VERSION 3.22)
project(Rotofold VERSION 0.1.1 DESCRIPTION "Rotoscoping from a few keys" LANGUAGES C CXX)

# Inside another project, only the library and its modules are built.
option(ROTOFOLD_PROGRAM "Build the rotofold program" ${PROJECT_IS_TOP_LEVEL})
option(ROTOFOLD_EDITOR "Build the editor's window; a render farm can do without" ${ROTOFOLD_PROGRAM})
option(ROTOFOLD_INSTALL "Add Rotofold's install rules" ${PROJECT_IS_TOP_LEVEL})
option(ROTOFOLD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(ROTOFOLD_WERROR "Treat compiler warnings as errors" OFF)
set(ROTOFOLD_SANITIZE "" CACHE STRING "Sanitizers for the whole build, such as address,undefined")

include(cmake/settings.cmake)
include(cmake/targets.cmake)
file(GLOB dependencies CONFIGURE_DEPENDS third_party/*.cmake)
foreach(dependency IN LISTS dependencies)
  include(${dependency})
endforeach()

# A folder may use only those before it.
set(ROTOFOLD_LAYERS
  base spline compute manifold solver matte lift plate evidence project synthetic exchange engine
  api editor cli)
if(NOT ROTOFOLD_PROGRAM)
  list(REMOVE_ITEM ROTOFOLD_LAYERS editor cli)
endif()
# The library's target, and the other spellings that people try.
set(ROTOFOLD_TARGET_NAMES Rotofold::rotofold Rotofold::Rotofold rotofold::rotofold)
foreach(layer IN LISTS ROTOFOLD_LAYERS)
  rotofold_add_folder(src/${layer})
endforeach()

if(ROTOFOLD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  rotofold_add_folder(benchmarks)
endif()
if(ROTOFOLD_INSTALL)
  include(cmake/install.cmake)
endif()
