rotofold_layer(editor LAYERS engine PRIVATE nlohmann_json::nlohmann_json)
if(ROTOFOLD_EDITOR)
  add_subdirectory(window)
endif()
