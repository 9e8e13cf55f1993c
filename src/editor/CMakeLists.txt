rotofold_layer(editor LAYERS engine PRIVATE nlohmann_json::nlohmann_json)
# Plain loops over pixels, which GCC vectorises only with these.
set_source_files_properties(picture.cc PROPERTIES
  COMPILE_OPTIONS "$<${ROTOFOLD_OPTIMIZED}:-O3;-fno-trapping-math>")
if(ROTOFOLD_EDITOR)
  add_subdirectory(window)
endif()
