rotofold_layer(plate LAYERS base PRIVATE PkgConfig::JPEG PkgConfig::SPNG PkgConfig::STB)
set_source_files_properties(canvas.cc PROPERTIES OBJECT_DEPENDS ${ROTOFOLD_LABEL_FONT}
  COMPILE_DEFINITIONS ROTOFOLD_LABEL_FONT="${ROTOFOLD_LABEL_FONT}")
# Pixel conversions are plain loops, which GCC vectorises only with these.
target_compile_options(rotofold_plate PRIVATE $<${ROTOFOLD_OPTIMIZED}:-O3 -fno-trapping-math>)

rotofold_module(oiio rotofold_plate SOURCES modules/oiio.cc PRIVATE PkgConfig::OIIO)
rotofold_module(ocio rotofold_plate SOURCES modules/ocio.cc PRIVATE PkgConfig::OCIO)
rotofold_module(ffmpeg rotofold_plate
  SOURCES modules/movie_pixels.cc modules/movie_reader.cc modules/movie_writer.cc
  PRIVATE PkgConfig::FFMPEG)
target_compile_options(rotofold_module_ffmpeg PRIVATE $<${ROTOFOLD_OPTIMIZED}:-O3 -fno-trapping-math>)
