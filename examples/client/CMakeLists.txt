cmake_minimum_required(VERSION 3.22)
project(Client LANGUAGES CXX)

if(ROTOFOLD_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Rotofold GIT_REPOSITORY ${ROTOFOLD_GIT_URL} GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(Rotofold)
else()
  find_package(Rotofold 0.1 REQUIRED)
endif()

add_executable(client main.cc)
target_link_libraries(client PRIVATE Rotofold::rotofold)
