riffle_layer(model simdjson::simdjson PkgConfig::utf8proc absl::time absl::strings)
