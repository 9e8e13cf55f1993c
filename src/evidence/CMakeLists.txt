rotofold_layer(evidence LAYERS spline compute solver plate)
# Rows of eight floats are only ever passed to inline functions, so their ABI does not matter.
target_compile_options(rotofold_evidence PRIVATE -O3 -fno-trapping-math -Wno-psabi)
