riffle_embed(backfill.lua)
riffle_layer(archive riffle_store riffle_sql riffle_query riffle_redis riffle_model OpenSSL::Crypto absl::strings)
