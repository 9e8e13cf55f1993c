rotofold_layer(manifold LAYERS compute PRIVATE Eigen3::Eigen)
