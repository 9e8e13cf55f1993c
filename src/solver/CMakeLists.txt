rotofold_layer(solver LAYERS spline manifold)
