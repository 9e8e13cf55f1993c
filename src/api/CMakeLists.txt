# lib/librotofold.so: the engine behind include/rotofold/rotofold.h, and no other symbol.
file(GLOB sources CONFIGURE_DEPENDS *.cc *.h)
add_library(rotofold_library SHARED ${sources})
foreach(name IN LISTS ROTOFOLD_TARGET_NAMES)
  add_library(${name} ALIAS rotofold_library)
endforeach()
# Before 1.0, any minor release may change the interface.
set_target_properties(rotofold_library PROPERTIES
  OUTPUT_NAME rotofold EXPORT_NAME rotofold
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
rotofold_expose_headers(rotofold_library PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(rotofold_library
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(rotofold_library INTERFACE cxx_std_17)
target_compile_definitions(rotofold_library
  PRIVATE ROTOFOLD_BUILDING_LIBRARY ROTOFOLD_VERSION="${PROJECT_VERSION}")
target_link_libraries(rotofold_library PRIVATE rotofold_engine)
# Its worker threads outlive a plug-in that loaded it, so it is never unloaded.
target_link_options(rotofold_library PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
