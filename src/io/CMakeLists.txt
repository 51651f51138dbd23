find_library(csv_library csv REQUIRED)
riffle_layer(io riffle_engine riffle_redis riffle_model PkgConfig::xxhash ${csv_library})
