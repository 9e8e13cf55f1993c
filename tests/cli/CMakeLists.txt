rotofold_test(cli rotofold_engine)
add_dependencies(cli_test rotofold)
set_source_files_properties(exchange_test.cc
  PROPERTIES COMPILE_DEFINITIONS ROTOFOLD_FARM="${PROJECT_SOURCE_DIR}/farm")
target_link_libraries(cli_test PRIVATE rotofold_lift_scenes)
target_link_libraries(cli_test PRIVATE nlohmann_json::nlohmann_json)
