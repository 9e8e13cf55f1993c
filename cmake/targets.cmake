function(rotofold_add_folder folder)
  file(GLOB list_file CONFIGURE_DEPENDS ${folder}/CMakeLists.txt)
  if(list_file)
    add_subdirectory(${folder})
  endif()
endfunction()

# Lets `target` and its users include `folder` by its last name, and nothing that lies beside it.
function(rotofold_expose_headers target scope folder)
  get_filename_component(name ${folder} NAME)
  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${folder} ${root}/${name} SYMBOLIC)
  target_include_directories(${target} ${scope} $<BUILD_INTERFACE:${root}>)
endfunction()

# The static library rotofold_<name>, from the sources directly in the current folder.
# LAYERS are the earlier folders that it uses; the headers of any other folder are out of its reach.
function(rotofold_layer name)
  cmake_parse_arguments(ARG "" "" "LAYERS;PUBLIC;PRIVATE" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cc *.h)
  add_library(rotofold_${name} STATIC ${sources})
  set_target_properties(rotofold_${name} PROPERTIES LINKER_LANGUAGE CXX)
  rotofold_expose_headers(rotofold_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  foreach(layer IN LISTS ARG_LAYERS)
    list(FIND ROTOFOLD_LAYERS ${layer} used)
    list(FIND ROTOFOLD_LAYERS ${name} user)
    if(used LESS 0 OR used GREATER_EQUAL user)
      message(FATAL_ERROR "${name} may not use ${layer}, which does not come before it")
    endif()
    target_link_libraries(rotofold_${name} PUBLIC $<TARGET_NAME_IF_EXISTS:rotofold_${layer}>)
  endforeach()
  target_link_libraries(rotofold_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

# lib/rotofold/<name>.so, for LoadModuleFunction. `user` is the target that loads it.
function(rotofold_module name user)
  cmake_parse_arguments(ARG "" "" "SOURCES;PRIVATE" ${ARGN})
  add_library(rotofold_module_${name} MODULE ${ARG_SOURCES})
  set_target_properties(rotofold_module_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name})
  target_link_libraries(rotofold_module_${name} PRIVATE rotofold_base ${ARG_PRIVATE})
  target_include_directories(rotofold_module_${name}
    PRIVATE $<TARGET_PROPERTY:${user},INTERFACE_INCLUDE_DIRECTORIES>)
  add_dependencies(${user} rotofold_module_${name})
  set_property(GLOBAL APPEND PROPERTY ROTOFOLD_MODULES rotofold_module_${name})
endfunction()

# bin/<name>_test, from the sources directly in the current folder, linked to the other arguments.
function(rotofold_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(${name}_test $<TARGET_OBJECTS:rotofold_test_main> ${sources})
  target_link_libraries(${name}_test PRIVATE rotofold_test_support ${ARGN})
  # Test bodies are slow to optimise and quick to run.
  target_compile_options(${name}_test PRIVATE -O0)
  set(seconds 300)
  if(ROTOFOLD_SANITIZE)
    set(seconds 3000)
  endif()
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    TEST_PREFIX ${name}. PROPERTIES TIMEOUT ${seconds})
endfunction()
