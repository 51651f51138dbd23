riffle_layer(store riffle_redis riffle_query riffle_model PkgConfig::xxhash)
file(GLOB scripts CONFIGURE_DEPENDS *.lua)
riffle_embed(${scripts})
