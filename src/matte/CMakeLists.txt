rotofold_layer(matte LAYERS spline compute)
