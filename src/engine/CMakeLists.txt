rotofold_layer(engine
  LAYERS compute manifold solver matte lift plate evidence project synthetic exchange
  PRIVATE nlohmann_json::nlohmann_json resolv)  # The C library keeps base64 in resolv.
