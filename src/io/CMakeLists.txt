find_library(csv_library csv REQUIRED)
riffle_layer(io riffle_engine riffle_store riffle_sql absl::strings riffle_redis riffle_model PkgConfig::xxhash ${csv_library})
