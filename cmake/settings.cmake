# How everything is compiled, and where it goes. None of this reaches a project that includes ours.

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# A parent that names no build type gets a release build of Rotofold.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
add_compile_options("$<$<CONFIG:>:-O2;-DNDEBUG>")
set(ROTOFOLD_OPTIMIZED "$<OR:$<CONFIG:>,$<CONFIG:Release,RelWithDebInfo>>")

# Modules are found by their place and name, and entered by their symbols, so a parent's wishes for
# those are set aside. The generator expressions keep out a folder for each configuration.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib/rotofold>)
unset(CMAKE_CXX_VISIBILITY_PRESET)
foreach(configuration IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
  string(TOUPPER ${configuration} configuration)
  unset(CMAKE_LIBRARY_OUTPUT_DIRECTORY_${configuration})
  set(CMAKE_${configuration}_POSTFIX "")
endforeach()

add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-fno-math-errno;-fno-semantic-interposition>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${ROTOFOLD_WERROR}>>:-Werror>")
# Designated initialisers leave fields at their defaults on purpose.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers>)
add_link_options(LINKER:--as-needed)
if(ROTOFOLD_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${ROTOFOLD_SANITIZE};-fno-sanitize-recover=all;-g1>")
  add_link_options(-fsanitize=${ROTOFOLD_SANITIZE})
endif()
