file(GLOB support_sources CONFIGURE_DEPENDS support/*.cc)
add_library(rotofold_test_support STATIC ${support_sources})
rotofold_expose_headers(rotofold_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/support)
target_link_libraries(rotofold_test_support
  PUBLIC rotofold_base GTest::gtest GTest::gmock ${RAPIDCHECK_LIBRARY})

add_library(rotofold_test_main OBJECT main.cc)
target_link_libraries(rotofold_test_main PRIVATE rotofold_test_support)

foreach(layer IN LISTS ROTOFOLD_LAYERS)
  rotofold_add_folder(${layer})
endforeach()
add_subdirectory(fuzz)
