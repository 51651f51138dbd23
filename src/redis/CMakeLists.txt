riffle_layer(redis PkgConfig::hiredis OpenSSL::SSL absl::strings Threads::Threads)
