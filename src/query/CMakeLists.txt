riffle_layer(query riffle_model PkgConfig::xxhash absl::strings)
