rotofold_test(project rotofold_project)
set_source_files_properties(file_test.cc
  PROPERTIES COMPILE_DEFINITIONS ROTOFOLD_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/data")
