find_path(OPENCV_HEADERS opencv2/imgproc.hpp PATH_SUFFIXES opencv4)
find_library(OPENCV_CORE_LIBRARY opencv_core)
find_library(OPENCV_IMGPROC_LIBRARY opencv_imgproc)
if(OPENCV_HEADERS AND OPENCV_IMGPROC_LIBRARY)
  add_executable(matte_benchmark matte_benchmark.cc)
  target_include_directories(matte_benchmark SYSTEM PRIVATE ${OPENCV_HEADERS})
  target_link_libraries(matte_benchmark
    PRIVATE rotofold_matte ${OPENCV_IMGPROC_LIBRARY} ${OPENCV_CORE_LIBRARY})
endif()
