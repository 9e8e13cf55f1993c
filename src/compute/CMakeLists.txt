rotofold_layer(compute LAYERS base)
