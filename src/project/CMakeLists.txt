rotofold_layer(project LAYERS spline solver matte plate
  PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson PkgConfig::XXHASH)
