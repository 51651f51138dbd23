riffle_layer(local riffle_store riffle_redis riffle_query riffle_model hwy::hwy PkgConfig::xxhash
             Threads::Threads)

# Highway compiles this file once for each instruction set, by including it.
set_source_files_properties(kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
