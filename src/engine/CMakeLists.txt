rotofold_layer(engine
  LAYERS compute manifold solver matte lift plate evidence project synthetic exchange
  PRIVATE nlohmann_json::nlohmann_json)
