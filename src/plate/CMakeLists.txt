rotofold_layer(plate LAYERS base PRIVATE PkgConfig::JPEG PkgConfig::SPNG PkgConfig::STB)
set_source_files_properties(canvas.cc PROPERTIES
  COMPILE_DEFINITIONS ROTOFOLD_LABEL_FONT="${ROTOFOLD_LABEL_FONT}")
# Pixel conversions are plain loops, which GCC vectorises only at this level.
target_compile_options(rotofold_plate PRIVATE $<$<CONFIG:Release>:-O3>)
