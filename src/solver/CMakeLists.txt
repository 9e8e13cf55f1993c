rotofold_layer(solver LAYERS spline manifold PRIVATE Eigen3::Eigen)
