rotofold_layer(exchange LAYERS plate project PRIVATE pugixml::pugixml Eigen3::Eigen)
