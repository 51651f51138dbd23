riffle_embed(admit.lua edit.lua lease.lua read_set.lua)
riffle_layer(remote riffle_store riffle_query riffle_redis riffle_model OpenSSL::Crypto absl::strings Threads::Threads)
