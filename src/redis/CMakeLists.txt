riffle_layer(redis riffle_model PkgConfig::hiredis OpenSSL::SSL absl::strings Threads::Threads)
