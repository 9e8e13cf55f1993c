# Generated sequences and the error measure, which the benchmarks share.
add_library(rotofold_lift_scenes STATIC scenes/generate.cc scenes/score.cc)
rotofold_expose_headers(rotofold_lift_scenes PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/scenes)
target_link_libraries(rotofold_lift_scenes PUBLIC rotofold_lift)
add_library(rotofold_lift_figure STATIC scenes/turning_figure.cc)
target_link_libraries(rotofold_lift_figure PUBLIC rotofold_lift_scenes rotofold_engine)

rotofold_test(lift rotofold_lift_scenes)
