file(GLOB sources CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
add_library(rotofold_window STATIC ${sources})
target_link_libraries(rotofold_window PUBLIC rotofold_editor PkgConfig::WINDOW ${CMAKE_DL_LIBS})

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
set_source_files_properties(embedded.cc PROPERTIES
  OBJECT_DEPENDS "${shaders};${ROTOFOLD_TEXT_FONT};${ROTOFOLD_BOLD_FONT};${ROTOFOLD_ICON_FONT}"
  COMPILE_DEFINITIONS "SHADERS=\"${PROJECT_SOURCE_DIR}/shaders/\";TEXT_FONT=\"${ROTOFOLD_TEXT_FONT}\";\
BOLD_FONT=\"${ROTOFOLD_BOLD_FONT}\";ICON_FONT=\"${ROTOFOLD_ICON_FONT}\"")

# A program of its own, so that no other command loads OpenGL.
add_executable(rotofold-editor main.cc)
target_link_libraries(rotofold-editor PRIVATE rotofold_window)
