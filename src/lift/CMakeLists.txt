rotofold_layer(lift LAYERS compute solver PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json ${CSV_LIBRARY})
# The sums over points and modes are plain loops, which GCC vectorises only at this level.
set_source_files_properties(matrix.cc decompose.cc ppca.cc PROPERTIES COMPILE_OPTIONS $<${ROTOFOLD_OPTIMIZED}:-O3>)
