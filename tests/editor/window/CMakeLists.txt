pkg_check_modules(X11 REQUIRED IMPORTED_TARGET x11)
rotofold_test(window rotofold_window PkgConfig::X11)
add_dependencies(window_test rotofold rotofold-editor)
# It scans every pixel of many screenshots.
set_source_files_properties(desktop.cc PROPERTIES COMPILE_OPTIONS -O2)
