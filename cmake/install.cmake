# The layout is the build tree's: bin/, lib/ and lib/rotofold/, where InstallPrefix() looks. So
# there is no lib64, and an installation can be moved.

get_property(modules GLOBAL PROPERTY ROTOFOLD_MODULES)
set(programs "")
foreach(program rotofold rotofold-editor)
  if(TARGET ${program})
    list(APPEND programs ${program})
  endif()
endforeach()
# Dependencies outside the system's folders, such as cuBLAS, are still found where they were.
set_target_properties(rotofold_library ${modules} ${programs}
  PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(ROTOFOLD_HAS_CUDA)
  set_target_properties(rotofold_module_cuda_algebra PROPERTIES INSTALL_RPATH /usr/local/cuda/lib64)
endif()

install(TARGETS rotofold_library EXPORT rotofold LIBRARY DESTINATION lib)
install(TARGETS ${modules} LIBRARY DESTINATION lib/rotofold)
install(DIRECTORY include/rotofold DESTINATION include)

# find_package takes this file's name for both Rotofold and rotofold.
set(package_folder lib/cmake/rotofold)
include(CMakePackageConfigHelpers)
configure_file(cmake/rotofold-config.cmake.in rotofold-config.cmake @ONLY)
configure_file(cmake/rotofold.pc.in rotofold.pc @ONLY)
write_basic_package_version_file(rotofold-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT rotofold NAMESPACE Rotofold:: FILE rotofold-targets.cmake
  DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/rotofold-config.cmake
  ${PROJECT_BINARY_DIR}/rotofold-config-version.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/rotofold.pc DESTINATION lib/pkgconfig)

if(ROTOFOLD_PROGRAM)
  install(TARGETS ${programs} RUNTIME DESTINATION bin)
  install(FILES README.md CHANGELOG.md DESTINATION share/doc/rotofold)
  install(DIRECTORY docs examples farm DESTINATION share/doc/rotofold)
endif()
if(TARGET rotofold-editor)
  install(FILES assets/rotofold.desktop DESTINATION share/applications)
  install(FILES assets/rotofold.svg DESTINATION share/icons/hicolor/scalable/apps)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()
