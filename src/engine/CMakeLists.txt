riffle_layer(engine riffle_archive riffle_sql riffle_local riffle_remote riffle_store riffle_query riffle_model)
add_library(riffle::riffle ALIAS riffle_engine)
