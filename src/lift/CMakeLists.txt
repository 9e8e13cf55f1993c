rotofold_layer(lift LAYERS base PRIVATE Eigen3::Eigen ${CSV_LIBRARY} ${CMAKE_DL_LIBS})
