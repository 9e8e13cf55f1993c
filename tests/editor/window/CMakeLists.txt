rotofold_test(window rotofold_engine)
add_dependencies(window_test rotofold rotofold-editor)
# It scans every pixel of many screenshots.
set_source_files_properties(desktop.cc PROPERTIES COMPILE_OPTIONS -O2)
