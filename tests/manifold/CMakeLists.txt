rotofold_test(manifold rotofold_manifold)
set_source_files_properties(reference.cc PROPERTIES COMPILE_OPTIONS -O2)
