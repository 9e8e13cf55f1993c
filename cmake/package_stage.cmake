# cpack runs this on the installed files, before it makes a package of them.

get_filename_component(scripts ${CMAKE_CURRENT_LIST_DIR}/../scripts ABSOLUTE)
if(CPACK_GENERATOR STREQUAL DEB)
  set(prefix ${CPACK_TEMPORARY_DIRECTORY}/usr)
  execute_process(COMMAND ${scripts}/debian_depends ${prefix} COMMAND_ERROR_IS_FATAL ANY
    OUTPUT_VARIABLE CPACK_DEBIAN_PACKAGE_DEPENDS OUTPUT_STRIP_TRAILING_WHITESPACE)
else()
  set(prefix ${CPACK_TEMPORARY_DIRECTORY})
  execute_process(COMMAND ${scripts}/carry_libraries ${prefix} COMMAND_ERROR_IS_FATAL ANY
    OUTPUT_VARIABLE carried OUTPUT_STRIP_TRAILING_WHITESPACE)
  string(REPLACE "\n" ";" carried "${carried}")
endif()

execute_process(COMMAND ${scripts}/gather_notices ${prefix}/share/doc/rotofold ${carried}
  COMMAND_ERROR_IS_FATAL ANY)
if(EXISTS ${prefix}/lib/rotofold/cuda.so)
  if(NOT EXISTS "${CPACK_ROTOFOLD_CUDA_LICENSE}")
    message(FATAL_ERROR "Set CPACK_ROTOFOLD_CUDA_LICENSE to the CUDA toolkit's licence file")
  endif()
  configure_file(${CPACK_ROTOFOLD_CUDA_LICENSE} ${prefix}/share/doc/rotofold/notices/cuda-runtime.txt
    COPYONLY NO_SOURCE_PERMISSIONS)
endif()
