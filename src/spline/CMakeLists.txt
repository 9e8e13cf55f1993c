rotofold_layer(spline LAYERS base)
