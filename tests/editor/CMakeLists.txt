rotofold_test(editor rotofold_editor)
if(ROTOFOLD_EDITOR)
  add_subdirectory(window)
endif()
