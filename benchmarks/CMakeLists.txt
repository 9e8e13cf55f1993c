file(GLOB entries CONFIGURE_DEPENDS *)
foreach(entry IN LISTS entries)
  rotofold_add_folder(${entry})
endforeach()
