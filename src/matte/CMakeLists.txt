rotofold_layer(matte LAYERS spline compute)
# Winding numbers are summed in plain loops, which GCC vectorises only with these.
target_compile_options(rotofold_matte PRIVATE $<$<CONFIG:Release>:-O3 -fno-trapping-math>)
