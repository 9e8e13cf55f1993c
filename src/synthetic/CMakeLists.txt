rotofold_layer(synthetic LAYERS compute matte plate project PRIVATE PkgConfig::STB)
# Painting is plain loops, which GCC vectorises only at this level.
target_compile_options(rotofold_synthetic PRIVATE $<${ROTOFOLD_OPTIMIZED}:-O3>)
